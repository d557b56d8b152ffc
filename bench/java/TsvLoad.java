import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.mapreduce.*;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.util.ToolRunner;

/** ImportTsv on all cores, then HBase's loader in the same JVM. Arguments: TABLE CSV COLUMN,... */
public class TsvLoad {
  public static void main(String[] args) throws Exception {
    int cores = Runtime.getRuntime().availableProcessors();
    Path files = new Path(args[1] + "-hfiles-" + args[0]);
    Configuration conf = HBaseConfiguration.create();
    conf.set(ImportTsv.SEPARATOR_CONF_KEY, ",");
    conf.set(ImportTsv.COLUMNS_CONF_KEY, args[2]);
    conf.set(ImportTsv.BULK_OUTPUT_CONF_KEY, files.toString());
    // Sorts the lines, which are far smaller than the Puts of the default mapper.
    conf.set(ImportTsv.MAPPER_CONF_KEY, TsvImporterTextMapper.class.getName());
    conf.setInt("mapreduce.local.map.tasks.maximum", Math.min(cores, 8));
    conf.setInt("mapreduce.local.reduce.tasks.maximum", cores);
    conf.setInt("mapreduce.task.io.sort.mb", 320); // A block's lines are sorted without a spill.
    conf.setDouble("mapreduce.reduce.shuffle.input.buffer.percent", 0.5 / cores);
    conf.setDouble("mapreduce.reduce.input.buffer.percent", 1);
    conf.setInt("mapreduce.client.completion.pollinterval", 100);
    conf.setInt("mapreduce.client.progressmonitor.pollinterval", 100);
    conf.set("mapreduce.jobtracker.staging.root.dir", System.getProperty("java.io.tmpdir"));
    int status = ToolRunner.run(conf, new ImportTsv(), new String[] {args[0], args[1]});
    if (status == 0) BulkLoadHFiles.create(conf).bulkLoad(TableName.valueOf(args[0]), files);
    System.exit(status);
  }
}
