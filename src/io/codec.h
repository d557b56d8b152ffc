// Compression as Hadoop's codecs frame it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/file_system.h"

namespace forager::io {

enum class Codec { kNone, kGzip, kDeflate, kBzip2, kSnappy, kLz4, kZstd };

// By Hadoop's class name, or by a short name such as "snappy" or "gz" in any letter case.
std::optional<Codec> FindCodec(std::string_view name);
std::string_view CodecClass(Codec codec);

// ".gz" and its kin; empty for kNone.
std::string_view CodecExtension(Codec codec);
Codec CodecOfFile(std::string_view path);

// Appends one whole stream to `out`. Streams of a codec may be joined. Each thread keeps its own codec state.
void Compress(Codec codec, std::string_view plain, std::string& out);

// Appends to `out` what the whole streams in `stored` hold. Corrupt or cut-off input is an Error, and so is more than
// `limit` bytes of output. Memory is taken as output appears, never on the word of a length field.
void Decompress(Codec codec, std::string_view stored, size_t limit, std::string& out);

// The same for kSnappy, kLz4 or kZstd in the blocks in which Hadoop frames the first two, as HBase's ZstdCodec has it.
void CompressInBlocks(Codec codec, std::string_view plain, std::string& out);
void DecompressBlocks(Codec codec, std::string_view stored, size_t limit, std::string& out);

std::unique_ptr<InputStream> Decompressing(Codec codec, std::unique_ptr<InputStream> stored);
std::unique_ptr<OutputStream> Compressing(Codec codec, std::unique_ptr<OutputStream> stored);

}  // namespace forager::io
