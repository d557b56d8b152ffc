import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.cli.CliDriver;
import org.apache.hadoop.hive.cli.CliSessionState;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.Driver;
import org.apache.hadoop.hive.ql.session.SessionState;

/** One session of Hive's CLI. Hive ties a session to its thread, and each connection has one. */
public class HiveSession {
  /** Hive's local tasks collide when they share a JVM, so scripts take turns. */
  private static final ReentrantLock TURN = new ReentrantLock(true);
  private static final AtomicInteger SESSIONS = new AtomicInteger();
  /** What the running script has logged: only there does a failed task say why. */
  private static final ByteArrayOutputStream LOG = new ByteArrayOutputStream();
  private static final PrintStream LOG_FILE = System.err;

  private CliSessionState session;
  private HiveConf initialSettings;

  public static void main(String[] args) throws IOException {
    System.setErr(new PrintStream(LOG, true, "UTF-8"));
    Service.serve(args[0], HiveSession.class);
  }

  public byte[] run(String script) throws Exception {
    TURN.lock();
    try {
      if (session == null) begin();
      return execute(script);
    } finally {
      LOG.writeTo(LOG_FILE);
      LOG.reset();
      TURN.unlock();
    }
  }

  /** The type of each column of a query's result, a line each. */
  public String types(String query) throws Exception {
    run("");
    TURN.lock();
    Driver driver = new Driver(session.getConf());
    try {
      if (driver.compile(query) != 0) throw new Service.Failure(driver.getErrorMsg());
      return driver.getSchema().getFieldSchemas().stream().map(FieldSchema::getType).collect(Collectors.joining("\n"));
    } finally {
      driver.close();
      TURN.unlock();
    }
  }

  /** Hive's RESET would keep the settings that it has no default for. */
  public void reset() {
    if (session == null) return;
    for (String name : session.getOverriddenConfigurations().keySet()) {
      String initial = initialSettings.getRaw(name);
      if (initial == null) session.getConf().unset(name);
      else session.getConf().set(name, initial);
    }
    session.getOverriddenConfigurations().clear();
    session.getHiveVariables().clear();
  }

  private void begin() throws Exception {
    session = new CliSessionState(new HiveConf(SessionState.class));
    session.setIsSilent(true);
    SessionState.start(session);
    execute(String.format("CREATE DATABASE session%1$d; USE session%1$d", SESSIONS.incrementAndGet()));
    initialSettings = new HiveConf(session.getConf());
  }

  private byte[] execute(String script) throws Exception {
    ByteArrayOutputStream out = new ByteArrayOutputStream(), err = new ByteArrayOutputStream();
    session.out = new PrintStream(out, true, "UTF-8");
    session.err = session.info = new PrintStream(err, true, "UTF-8");
    if (new CliDriver().processReader(new BufferedReader(new StringReader(script))) != 0) {
      throw new Service.Failure(new String(err.toByteArray(), UTF_8) + loggedCauses());
    }
    return out.toByteArray();
  }

  private static String loggedCauses() {
    return Arrays.stream(new String(LOG.toByteArray(), UTF_8).split("\n"))
        .filter(line -> line.startsWith("Caused by: ")).distinct().collect(Collectors.joining("\n"));
  }
}
