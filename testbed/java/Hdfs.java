import java.io.*;
import java.util.*;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** The cluster's files. hdfs.py documents the calls. */
public class Hdfs {
  private final FileSystem hdfs = FileSystem.get(Judge.CONF);

  public Hdfs() throws IOException {}

  public boolean ready() {
    try {
      return hdfs.getStatus().getCapacity() > 0;
    } catch (IOException notYet) {
      return false;
    }
  }

  public void write(String path, byte[] content) throws IOException {
    try (OutputStream out = hdfs.create(new Path(path))) {
      out.write(content);
    }
  }

  public byte[] read(String path) throws IOException {
    try (InputStream in = hdfs.open(new Path(path))) {
      return in.readAllBytes();
    }
  }

  public void upload(String path, String local) throws IOException {
    hdfs.copyFromLocalFile(new Path(local), new Path(path));
  }

  public void download(String path, String local) throws IOException {
    hdfs.copyToLocalFile(false, new Path(path), new Path(local), true);
  }

  public boolean exists(String path) throws IOException {
    return hdfs.exists(new Path(path));
  }

  public List<String> names(String folder) throws IOException {
    return Arrays.stream(hdfs.listStatus(new Path(folder))).map(file -> file.getPath().getName()).toList();
  }

  public Map<String, Long> files(String folder) throws IOException {
    Map<String, Long> sizes = new TreeMap<>();
    if (!exists(folder)) return sizes;
    for (RemoteIterator<LocatedFileStatus> files = hdfs.listFiles(new Path(folder), true); files.hasNext(); ) {
      FileStatus file = files.next();
      sizes.put(file.getPath().toUri().getPath(), file.getLen());
    }
    return sizes;
  }

  public void mkdir(String path, short mode) throws IOException {
    hdfs.mkdirs(new Path(path));
    hdfs.setPermission(new Path(path), new FsPermission(mode));
  }

  public void remove(String path) throws IOException {
    hdfs.delete(new Path(path), true);
  }
}
