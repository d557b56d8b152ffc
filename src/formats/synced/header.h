// The header of SequenceFile and RCFile. Strings start with their size as a vint, and flags are one byte.
//
//   "SEQ" 06 | key class | value class | compressed | in blocks | [codec class] | metadata | sync marker: 16 bytes
//   "RCF" 01                           | compressed             | [codec class] | metadata | sync marker
//   metadata:  count:i32 | (name, value)...
//
// RCFiles from before Hive 0.9 have the first form, with classes of their own.
#pragma once

#include <cstdint>
#include <string>

#include "base/settings.h"
#include "io/codec.h"

namespace forager::formats {

enum class SyncedKind { kSequenceFile, kRcFile };

struct SyncedHeader {
  SyncedKind kind = SyncedKind::kSequenceFile;
  std::string key_class;    // SequenceFile
  std::string value_class;  // SequenceFile
  io::Codec codec = io::Codec::kNone;
  bool in_blocks = false;  // SequenceFile
  Settings metadata;
  std::string sync;
  uint64_t size = 0;  // as it was read
};

// Throws an Error unless the file is of that kind.
SyncedHeader ReadSyncedHeader(io::FileSystem& files, const io::FileStatus& file, SyncedKind kind);

// As Hadoop writes a string: its size as a vint, and its bytes.
void AppendText(std::string& out, std::string_view text);

std::string EncodeSyncedHeader(const SyncedHeader& header);

}  // namespace forager::formats
