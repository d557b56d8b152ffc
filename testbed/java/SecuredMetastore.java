import java.util.HashMap;
import java.util.Map;
import javax.security.sasl.Sasl;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.metastore.security.HadoopThriftAuthBridge;
import org.apache.hadoop.security.UserGroupInformation;

/** The Metastore of Hive 3.1 under Kerberos. It offers every protection, and acts for each user in their own name. */
public class SecuredMetastore {
  public static void main(String[] args) throws Exception {
    HiveConf conf = new HiveConf(Metastore.class);
    UserGroupInformation.setConfiguration(conf);
    String principal = conf.get("hive.metastore.kerberos.principal").replace("_HOST", "localhost");
    HadoopThriftAuthBridge.Server sasl =
        HadoopThriftAuthBridge.getBridge().createServer(conf.get("hive.metastore.kerberos.keytab.file"), principal, "");
    Map<String, String> offer = new HashMap<>();
    offer.put(Sasl.QOP, "auth-conf,auth-int,auth");
    offer.put(Sasl.SERVER_AUTH, "true");
    Metastore.serve(conf, sasl.wrapProcessor(new ThriftHiveMetastore.Processor<>(Metastore.handler(conf))),
        sasl.createTransportFactory(offer));
  }
}
