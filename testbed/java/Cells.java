import com.google.gson.JsonArray;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.*;
import java.util.concurrent.atomic.LongAdder;
import java.util.zip.CRC32C;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.util.Bytes;

/** Reads and writes cells. A cell travels as [row, "family:qualifier", value, timestamp]. */
public class Cells {
  private static final byte[] COLON = {':'};

  static List<Object> describe(Cell cell) {
    byte[] column = Bytes.add(CellUtil.cloneFamily(cell), COLON, CellUtil.cloneQualifier(cell));
    return List.of(CellUtil.cloneRow(cell), column, CellUtil.cloneValue(cell), cell.getTimestamp());
  }

  private static List<Object> describe(Iterable<Result> rows) {
    List<Object> cells = new ArrayList<>();
    for (Result row : rows) {
      for (Cell cell : row.rawCells()) cells.add(describe(cell));
    }
    return cells;
  }

  private static Table open(String table) throws IOException {
    return Judge.hbase().getTable(TableName.valueOf(table));
  }

  public void put(String table, List<JsonArray> cells) throws IOException {
    try (BufferedMutator out = Judge.hbase().getBufferedMutator(TableName.valueOf(table))) {
      Put put = null;
      for (JsonArray cell : cells) {
        byte[] row = Service.decode(cell.get(0)), column = Service.decode(cell.get(1));
        if (put != null && (!Arrays.equals(put.getRow(), row) || put.size() >= 10_000)) {
          out.mutate(put);
          put = null;
        }
        if (put == null) put = new Put(row);
        int colon = Bytes.indexOf(column, COLON);
        long timestamp = cell.size() > 3 ? cell.get(3).getAsLong() : HConstants.LATEST_TIMESTAMP;
        put.addColumn(Bytes.head(column, colon), Bytes.tail(column, column.length - colon - 1), timestamp,
            Service.decode(cell.get(2)));
      }
      if (put != null) out.mutate(put);
    }
  }

  public void delete(String table, List<byte[]> keys) throws IOException {
    open(table).delete(new ArrayList<>(keys.stream().map(Delete::new).toList()));
  }

  public List<Object> scan(String table, byte[] start, byte[] stop, boolean reverse, int versions, int limit)
      throws IOException {
    Scan scan = new Scan().withStartRow(start).withStopRow(stop).setReversed(reverse).readVersions(versions);
    if (limit > 0) scan.setLimit(limit);
    try (ResultScanner rows = open(table).getScanner(scan)) {
      return describe(rows);
    }
  }

  public List<Object> get(String table, List<byte[]> keys) throws IOException {
    return describe(List.of(open(table).get(keys.stream().map(Get::new).toList())));
  }

  /** Rows, cells, and the sum of every cell's CRC. Regions are read in parallel. */
  public List<Long> digest(String table) throws IOException {
    LongAdder rows = new LongAdder(), cells = new LongAdder(), sum = new LongAdder();
    Regions.locations(table).parallelStream().map(HRegionLocation::getRegion).forEach(region -> {
      Scan scan = new Scan().withStartRow(region.getStartKey()).withStopRow(region.getEndKey()).setCacheBlocks(false)
          .setReadType(Scan.ReadType.STREAM);
      try (ResultScanner scanner = open(table).getScanner(scan)) {
        for (Result row : scanner) {
          rows.increment();
          cells.add(row.size());
          for (Cell cell : row.rawCells()) sum.add(checksum(cell));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    });
    return List.of(rows.sum(), cells.sum(), sum.sum());
  }

  private static long checksum(Cell cell) {
    CRC32C crc = new CRC32C();
    crc.update(cell.getRowLength());
    crc.update(cell.getRowArray(), cell.getRowOffset(), cell.getRowLength());
    crc.update(cell.getFamilyArray(), cell.getFamilyOffset(), cell.getFamilyLength());
    crc.update(cell.getQualifierLength());
    crc.update(cell.getQualifierArray(), cell.getQualifierOffset(), cell.getQualifierLength());
    crc.update(cell.getValueArray(), cell.getValueOffset(), cell.getValueLength());
    long spread = crc.getValue() * 0x9E3779B97F4A7C15L;
    return spread ^ spread >>> 32; // A CRC is linear: differences between regular tables would cancel in a plain sum.
  }
}
