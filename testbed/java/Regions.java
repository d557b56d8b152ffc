import java.io.IOException;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.util.CommonFSUtils;

/** Looks at regions and disturbs them. Each call returns once its effect can be seen. */
public class Regions {
  private static final long PATIENCE_MILLIS = 600_000;

  static List<HRegionLocation> locations(String table) throws IOException {
    return Judge.hbase().getRegionLocator(TableName.valueOf(table)).getAllRegionLocations();
  }

  private static HRegionLocation locate(String table, byte[] key) throws IOException {
    return Judge.hbase().getRegionLocator(TableName.valueOf(table)).getRegionLocation(key, true);
  }

  private static void await(String what, Callable<Boolean> done) throws Exception {
    for (long start = System.currentTimeMillis(); !done.call(); Thread.sleep(100)) {
      if (System.currentTimeMillis() - start > PATIENCE_MILLIS) {
        throw new Service.Failure("Gave up waiting for " + what);
      }
    }
  }

  public List<List<Object>> list(String table) throws IOException {
    return locations(table).stream().map(at -> List.<Object>of(at.getRegion().getEncodedName(),
        at.getRegion().getStartKey(), at.getRegion().getEndKey(), at.getHostnamePort())).toList();
  }

  public void split(String table, byte[] key) throws Exception {
    RegionInfo region = locate(table, key).getRegion();
    // The half of an earlier split cannot split until it has files of its own.
    if (files(region).stream().anyMatch(file -> new Path(file).getName().matches(".*[.=].*"))) majorCompact(table);
    Judge.admin().splitRegionAsync(region.getRegionName(), key).get();
    await("the split", () -> Arrays.equals(locate(table, key).getRegion().getStartKey(), key));
  }

  public void move(String table, byte[] key) throws Exception {
    HRegionLocation from = locate(table, key);
    ServerName to = Judge.admin().getRegionServers().stream().filter(server -> !server.equals(from.getServerName()))
        .findAny().orElseThrow(() -> new Service.Failure("A move needs a second region server"));
    Judge.admin().move(from.getRegion().getEncodedNameAsBytes(), to);
    await("the move", () -> locate(table, key).getServerName().equals(to));
  }

  public void flush(String table) throws IOException {
    for (HRegionLocation at : locations(table)) Judge.admin().flushRegion(at.getRegion().getRegionName());
  }

  public void majorCompact(String table) throws Exception {
    flush(table);
    await("compactions", () -> Judge.admin().getCompactionState(TableName.valueOf(table)) == CompactionState.NONE);
    Set<String> old = new HashSet<>();
    storeFiles(table).forEach(old::addAll);
    Judge.admin().majorCompact(TableName.valueOf(table));
    await("the compaction", () -> storeFiles(table).stream().flatMap(List::stream).noneMatch(old::contains));
  }

  public List<List<String>> storeFiles(String table) throws IOException {
    List<List<String>> files = new ArrayList<>();
    for (HRegionLocation at : locations(table)) files.add(files(at.getRegion()));
    return files;
  }

  private static List<String> files(RegionInfo region) throws IOException {
    Path table = CommonFSUtils.getTableDir(CommonFSUtils.getRootDir(Judge.CONF), region.getTable());
    List<String> files = new ArrayList<>();
    for (byte[] family : Judge.admin().getDescriptor(region.getTable()).getColumnFamilyNames()) {
      Path store = new Path(new Path(table, region.getEncodedName()), new String(family));
      if (!FileSystem.get(Judge.CONF).exists(store)) continue;
      for (FileStatus file : FileSystem.get(Judge.CONF).listStatus(store)) files.add(file.getPath().toUri().getPath());
    }
    return files;
  }

  /** The master may still list servers that have died, so each server is asked what it serves. */
  public boolean settled(int servers) {
    try {
      Admin admin = Judge.admin();
      Collection<ServerName> live = admin.getRegionServers();
      Set<RegionInfo> served = new HashSet<>();
      for (ServerName server : live) served.addAll(admin.getRegions(server));
      admin.listNamespaces(); // Fails until the master has finished starting.
      for (TableName table : admin.listTableNames((Pattern) null, true)) {
        if (admin.isTableEnabled(table) && !served.containsAll(admin.getRegions(table))) return false;
      }
      return live.size() == servers;
    } catch (IOException notYet) {
      return false;
    }
  }
}
