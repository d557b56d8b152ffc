import org.apache.hadoop.hive.ql.hooks.ExecuteWithHookContext;
import org.apache.hadoop.hive.ql.hooks.HookContext;

/** As a post-execution hook, fails a statement when its files are in place and its transaction is not yet committed. */
public class Abort implements ExecuteWithHookContext {
  @Override
  public void run(HookContext context) {
    throw new IllegalStateException("aborted on purpose");
  }
}
