#include "connectors/hbase/bulk/file_rules.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "connectors/hbase/row_encoder.h"

namespace forager::connectors {
namespace {

using io::Codec;

constexpr uint64_t kLargestBlock = 16 << 20;

bool ZstdInBlocks(const Settings& settings) {
  const auto framing = settings.Find("forager.hbase.zstd.framing");
  if (!framing) return Trim(settings.Get("hbase.io.compress.zstd.codec")).starts_with("org.apache.hadoop.hbase.");
  if (EqualsIgnoreCase(Trim(*framing), "blocks")) return true;
  if (EqualsIgnoreCase(Trim(*framing), "stream")) return false;
  Fail("forager.hbase.zstd.framing is {}; it should be blocks or stream", Quote(*framing));
}

hbase::hfile::Compression CompressionOf(const hbase::Family& family, const Context& context) {
  const std::string name = family.attributes.Get("COMPRESSION", "NONE");
  const auto codec = io::FindCodec(name);
  if (codec && codec != Codec::kBzip2 && codec != Codec::kDeflate) {
    return {*codec, codec == Codec::kZstd && ZstdInBlocks(context.settings)};
  }
  context.note(fmt::format("forager cannot write {}, so the files of family {} are in GZ until HBase compacts them",
                           name, family.name));
  return {Codec::kGzip};
}

hbase::hfile::Options OptionsFor(const hbase::Family& family, const Context& context) {
  if (family.attributes.Has("ENCRYPTION")) {
    Fail("family {} is encrypted, and a bulk load would store it in the clear; insert without USE_BULKLOAD",
         family.name);
  }
  const hbase::hfile::Options usual;
  return {.compression = CompressionOf(family, context),
          .block_size = std::min(family.attributes.GetSize("BLOCKSIZE", usual.block_size), kLargestBlock),
          .index_block_size = context.settings.GetSize("hfile.index.block.max.size", usual.index_block_size),
          .bloom_filter = !EqualsIgnoreCase(family.attributes.Get("BLOOMFILTER"), "NONE"),
          .created_ms = hbase::CurrentTimestamp()};
}

}  // namespace

FileRules RulesFor(const Mapping& mapping, const hbase::Schema& schema, const Context& context) {
  const int64_t of_cluster = context.settings.GetSize("hbase.hregion.max.filesize", uint64_t{10} << 30);
  const int64_t of_table = schema.attributes.GetInt("MAX_FILESIZE", -1);
  FileRules rules{.largest_file = static_cast<uint64_t>(of_table > 0 ? of_table : of_cluster)};
  for (const std::string& family : mapping.families) {
    rules.families[family] = OptionsFor(*schema.FindFamily(family), context);
  }
  return rules;
}

}  // namespace forager::connectors
