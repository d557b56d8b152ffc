import java.io.IOException;
import java.util.*;
import java.util.concurrent.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.util.Bytes;

/** The judge's entry point, its connection, and the calls that define tables. judge.py documents all calls. */
public class Judge {
  static final Configuration CONF = HBaseConfiguration.create();
  private static final ExecutorService BACKGROUND = Executors.newSingleThreadExecutor();
  private static Connection connection;

  static class Family {
    String name, compression, bloom, encoding;
    int block_size, versions;
  }

  public static void main(String[] args) throws IOException {
    CONF.setInt("hbase.client.pause", 20);
    CONF.setInt("hbase.client.retries.number", 40);
    CONF.setInt("hbase.client.keyvalue.maxsize", 0);
    Service.serve(args[0], Judge.class, Cells.class, Regions.class, HFiles.class, Hdfs.class);
  }

  /** Connects on first use, since the judge starts before HBase does. */
  static synchronized Connection hbase() throws IOException {
    if (connection == null) connection = ConnectionFactory.createConnection(CONF);
    return connection;
  }

  static Admin admin() throws IOException {
    return hbase().getAdmin();
  }

  public void create(String table, List<Family> families, byte[][] splits, boolean compactions) throws IOException {
    TableName name = TableName.valueOf(table);
    createNamespace(name.getNamespaceAsString());
    var descriptor = TableDescriptorBuilder.newBuilder(name).setCompactionEnabled(compactions);
    for (Family family : families) {
      descriptor.setColumnFamily(ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(family.name))
          .setCompressionType(Compression.Algorithm.valueOf(family.compression))
          .setBlocksize(family.block_size)
          .setBloomFilterType(BloomType.valueOf(family.bloom))
          .setMaxVersions(family.versions)
          .setDataBlockEncoding(DataBlockEncoding.valueOf(family.encoding))
          .build());
    }
    admin().createTable(descriptor.build(), splits);
  }

  public void createNamespace(String namespace) throws IOException {
    if (!List.of(admin().listNamespaces()).contains(namespace)) {
      admin().createNamespace(NamespaceDescriptor.create(namespace).build());
    }
  }

  public List<Family> describe(String table) throws IOException {
    List<Family> families = new ArrayList<>();
    for (ColumnFamilyDescriptor descriptor : admin().getDescriptor(TableName.valueOf(table)).getColumnFamilies()) {
      Family family = new Family();
      family.name = descriptor.getNameAsString();
      family.compression = descriptor.getCompressionType().name();
      family.block_size = descriptor.getBlocksize();
      family.bloom = descriptor.getBloomFilterType().name();
      family.versions = descriptor.getMaxVersions();
      family.encoding = descriptor.getDataBlockEncoding().name();
      families.add(family);
    }
    return families;
  }

  public boolean exists(String table) throws IOException {
    return admin().tableExists(TableName.valueOf(table));
  }

  public void disable(String table) throws IOException {
    if (admin().isTableEnabled(TableName.valueOf(table))) admin().disableTable(TableName.valueOf(table));
  }

  public void drop(String table) throws IOException {
    if (!exists(table)) return;
    disable(table);
    admin().deleteTable(TableName.valueOf(table));
  }

  public void dropLater(String pattern) throws IOException {
    for (TableName table : admin().listTableNames()) {
      if (!table.getNameAsString().matches(pattern)) continue;
      BACKGROUND.submit(() -> {
        drop(table.getNameAsString());
        return null;
      });
    }
  }
}
