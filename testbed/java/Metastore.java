import java.lang.reflect.Method;
import java.net.InetSocketAddress;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.*;
import org.apache.hadoop.hive.metastore.txn.TxnDbUtil;
import org.apache.thrift.TProcessor;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.*;

/** The Metastore of Hive 1.2 to 3.1 on loopback. Its own main method can only listen on every interface. */
public class Metastore {
  private static final String THRIFT_3 = "org.apache.hadoop.hive.metastore.security.TUGIContainingTransport$Factory";
  private static final String THRIFT_1 = "org.apache.hadoop.hive.thrift.TUGIContainingTransport$Factory";
  private static final String MODELS = "TableColumnStatistics PartitionColumnStatistics DBPrivilege TablePrivilege"
      + " TableColumnPrivilege PartitionPrivilege PartitionColumnPrivilege Function Constraint CreationMetadata";

  public static void main(String[] args) throws Exception {
    HiveConf conf = new HiveConf(Metastore.class);
    IHMSHandler handler = handler(conf);
    serve(conf, new TUGIBasedProcessor<>(handler), transports());
  }

  static IHMSHandler handler(HiveConf conf) throws Exception {
    boolean transactions = conf.getBoolean("hive.support.concurrency", false);
    if (transactions) TxnDbUtil.class.getMethod("prepDb", Configuration.class).invoke(null, conf);
    makeTables(conf);
    IHMSHandler handler = RetryingHMSHandler.getProxy(conf, new HiveMetaStore.HMSHandler("testbed", conf, false), false);
    if (transactions) {
      start("startCompactorWorkers", conf);
      start("startCompactorCleaner", conf);
    }
    return handler;
  }

  static void serve(HiveConf conf, TProcessor processor, TTransportFactory transports) throws Exception {
    TThreadPoolServer.Args args = new TThreadPoolServer.Args(listen(conf));
    new TThreadPoolServer(args.processor(processor).transportFactory(transports)).serve();
  }

  /** Made on first use, they would be too late for the Metastore's own SQL, and in MySQL wait for its transaction. */
  private static void makeTables(HiveConf conf) {
    ObjectStore store = new ObjectStore();
    store.setConf(conf);
    for (String model : MODELS.split(" ")) {
      try {
        Class<?> type = Class.forName("org.apache.hadoop.hive.metastore.model.M" + model);
        store.getPersistenceManager().newQuery(type).execute();
      } catch (ClassNotFoundException inOtherVersions) {
        continue;
      }
    }
  }

  private static TServerSocket listen(HiveConf conf) throws Exception {
    InetSocketAddress address = new InetSocketAddress("127.0.0.1", conf.getInt("hive.metastore.port", 0));
    if (!conf.getBoolean("hive.metastore.use.SSL", false)) return new TServerSocket(address);
    TSSLTransportFactory.TSSLTransportParameters keys = new TSSLTransportFactory.TSSLTransportParameters();
    keys.setKeyStore(conf.get("hive.metastore.keystore.path"), conf.get("hive.metastore.keystore.password"));
    return TSSLTransportFactory.getServerSocket(address.getPort(), 0, address.getAddress(), keys);
  }

  private static TTransportFactory transports() throws Exception {
    try {
      return (TTransportFactory) Class.forName(THRIFT_3).newInstance();
    } catch (ClassNotFoundException older) {
      return (TTransportFactory) Class.forName(THRIFT_1).newInstance();
    }
  }

  private static void start(String threads, HiveConf conf) throws Exception {
    Method method = HiveMetaStore.class.getDeclaredMethod(threads, Configuration.class);
    method.setAccessible(true);
    method.invoke(null, conf);
  }
}
