#include "formats/output_codec.h"

#include "base/error.h"
#include "base/text.h"

namespace forager::formats {

io::Codec OutputCodec(const Settings& settings) {
  if (!settings.GetBool("hive.exec.compress.output", false)) return io::Codec::kNone;
  // Site files use the new name, so the old one comes from a script, and wins.
  for (const char* name : {"mapred.output.compression.codec", "mapreduce.output.fileoutputformat.compress.codec"}) {
    const std::optional<std::string> value = settings.Find(name);
    if (!value) continue;
    if (const std::optional<io::Codec> codec = io::FindCodec(Trim(*value))) return *codec;
    Fail("{} is {}; set it to the class of gzip, deflate, bzip2, Snappy, LZ4 or zstd, such as {}", name,
         Quote(*value, 100), io::CodecClass(io::Codec::kSnappy));
  }
  return io::Codec::kDeflate;
}

}  // namespace forager::formats
