#include "formats/sniff.h"

#include <fmt/format.h>

namespace forager::formats {
namespace {

using namespace std::string_view_literals;

bool Has(std::string_view head, std::string_view part) { return head.find(part) != std::string_view::npos; }

// Text may start with any letters, and Hive's has the bytes 01 to 08 between its fields. So each test goes on past the
// magic, to bytes that text does not have there.

// A stripe follows the magic: a chunk's length in three little-endian bytes, or a protobuf message.
bool IsOrc(std::string_view head) {
  if (!head.starts_with("ORC") || head.size() < 6) return false;
  const bool has_postscript = Has(head, "\x82\xF4\x03\x03ORC");
  return has_postscript || (Has(head, "\0"sv) && (head[3] == '\n' || static_cast<uint8_t>(head[5]) <= 8));
}

bool IsSequenceFile(std::string_view head) {
  return head.starts_with("SEQ") && head.size() > 3 && head[3] >= 4 && head[3] <= 6 && Has(head, ".");
}

bool IsRcFile(std::string_view head) {
  if (IsSequenceFile(head)) return Has(head, "RCFile$KeyBuffer");
  return head.starts_with("RCF\1\0\0"sv) || (head.starts_with("RCF\1\1") && Has(head, "\0\0\0"sv));
}

std::string StoredAs(std::string_view file, std::string_view format) {
  return fmt::format("{}; declare the table STORED AS {}", file, format);
}

std::string Compressed(std::string_view codec, std::string_view extension) {
  return fmt::format("compressed with {}; a text file's name must then end in {}", codec, extension);
}

}  // namespace

std::optional<std::string> SniffFormat(std::string_view head) {
  head = head.substr(0, kSniffBytes);
  if (IsOrc(head)) return StoredAs("an ORC file", "ORC");
  if (head.starts_with("PAR1\x15")) return StoredAs("a Parquet file", "PARQUET");
  if (IsRcFile(head)) return StoredAs("an RCFile", "RCFILE");
  if (IsSequenceFile(head)) return StoredAs("a SequenceFile", "SEQUENCEFILE");
  if (head.starts_with("Obj\1") && Has(head, "avro.schema")) return "an Avro file, which forager does not read";
  if (head.starts_with("\x6D\xE2\x99\x81")) return StoredAs("an archive of mongodump's", "BSON");
  if (head.starts_with("\x1F\x8B\x08")) return Compressed("gzip", ".gz");
  if (head.starts_with("\x28\xB5\x2F\xFD")) return Compressed("zstd", ".zst");
  if (head.starts_with("BZh") && head.find("1AY&SY") == 4) return Compressed("bzip2", ".bz2");
  if (head.starts_with("\xFD"
                       "7zXZ") ||
      head.starts_with("\x89LZO"))
    return "compressed with xz or LZO, which forager does not read; unpack it";
  if (head.starts_with("PK\3\4") && Has(head, "\0"sv))
    return "a ZIP archive or a spreadsheet; unpack it, or save it as CSV";
  if ((head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) && Has(head, "\0"sv)) {
    return "text in UTF-16; convert it to UTF-8, as with iconv -f UTF-16 -t UTF-8";
  }
  return std::nullopt;
}

}  // namespace forager::formats
