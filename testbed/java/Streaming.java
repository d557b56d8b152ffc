import java.util.Collections;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.TableValidWriteIds;
import org.apache.hadoop.hive.metastore.txn.TxnUtils;
import org.apache.hive.streaming.HiveStreamingConnection;
import org.apache.hive.streaming.StrictDelimitedInputWriter;

/** Hive's streaming client, which holds a file and some transactions open for as long as a test likes. */
public class Streaming {
  private HiveStreamingConnection connection;

  public static void main(String[] args) throws Exception {
    Service.serve(args[0], Streaming.class);
  }

  /** `batch` transactions share each file. */
  public void open(String uri, String database, String table, int batch) throws Exception {
    connection = HiveStreamingConnection.newBuilder().withHiveConf(conf(uri)).withDatabase(database).withTable(table)
        .withRecordWriter(StrictDelimitedInputWriter.newBuilder().withFieldDelimiter(',').build())
        .withTransactionBatchSize(batch).connect();
  }

  /** Begins a transaction, and ends it as `end` says: "commit", "abort" or "" for not at all. */
  public void write(String[] lines, String end) throws Exception {
    connection.beginTransaction();
    for (String line : lines) connection.write(line.getBytes("UTF-8"));
    if (end.equals("commit")) connection.commitTransaction();
    if (end.equals("abort")) connection.abortTransaction();
  }

  public void close() {
    connection.close();
  }

  public String validWriteIds(String uri, String table) throws Exception {
    try (HiveMetaStoreClient client = new HiveMetaStoreClient(conf(uri))) {
      String transactions = client.getValidTxns().writeToString();
      TableValidWriteIds ids = client.getValidWriteIds(Collections.singletonList(table), transactions).get(0);
      return TxnUtils.createValidReaderWriteIdList(ids).writeToString();
    }
  }

  private static HiveConf conf(String uri) {
    HiveConf conf = new HiveConf();
    conf.set("hive.metastore.uris", uri);
    return conf;
  }
}
