import java.util.*;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.io.ImmutableBytesWritable;
import org.apache.hadoop.hbase.mapreduce.HFileOutputFormat2;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.mapreduce.Job;
import org.apache.spark.*;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/** The usual Spark bulk load, tuned: whole rows are sorted, not cells. Arguments: TABLE CSV KEY_FIELD NAME,... */
public class SparkLoad {
  public static void main(String[] args) throws Exception {
    TableName table = TableName.valueOf(args[0]);
    byte[] family = Bytes.toBytes("f");
    int keyField = Integer.parseInt(args[2]);
    String[] names = args[3].split(",");
    byte[][] qualifiers = Bytes.toByteArrays(names);
    int[] order = IntStream.range(0, names.length).filter(i -> i != keyField).boxed()
        .sorted(Comparator.comparing(i -> names[i])).mapToInt(i -> i).toArray();
    long now = System.currentTimeMillis();

    Configuration conf = HBaseConfiguration.create();
    Connection hbase = ConnectionFactory.createConnection(conf);
    RegionLocator regions = hbase.getRegionLocator(table);
    String[] starts = Arrays.stream(regions.getStartKeys()).map(Bytes::toString).toArray(String[]::new);
    Job job = Job.getInstance(conf);
    HFileOutputFormat2.configureIncrementalLoadMap(job, hbase.getAdmin().getDescriptor(table));
    Path files = new Path(args[1] + "-hfiles-" + table);

    JavaSparkContext spark = new JavaSparkContext(new SparkConf().setMaster("local[*]").setAppName("load")
        .set("spark.ui.enabled", "false").set("spark.driver.host", "127.0.0.1")
        .set("spark.log.level", "WARN")
        .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer"));
    spark.textFile(args[1])
        .mapToPair(line -> new Tuple2<>(line.split(",", keyField + 2)[keyField], Bytes.toBytes(line)))
        .repartitionAndSortWithinPartitions(new Partitioner() {
          public int numPartitions() { return starts.length; }
          public int getPartition(Object key) {
            int found = Arrays.binarySearch(starts, key);
            return found >= 0 ? found : -found - 2;
          }
        })
        .flatMapToPair(row -> {
          byte[] key = Bytes.toBytes(row._1);
          String[] fields = Bytes.toString(row._2).split(",");
          ImmutableBytesWritable writable = new ImmutableBytesWritable(key);
          List<Tuple2<ImmutableBytesWritable, KeyValue>> cells = new ArrayList<>(order.length);
          for (int i : order) {
            cells.add(new Tuple2<>(writable, new KeyValue(key, family, qualifiers[i], now, Bytes.toBytes(fields[i]))));
          }
          return cells.iterator();
        })
        .saveAsNewAPIHadoopFile(files.toString(), ImmutableBytesWritable.class, KeyValue.class,
            HFileOutputFormat2.class, job.getConfiguration());
    BulkLoadHFiles.create(conf).bulkLoad(table, files);
    System.exit(0);
  }
}
