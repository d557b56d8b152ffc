#pragma once

#include "base/settings.h"
#include "io/codec.h"

namespace forager::formats {

// The codec that a run's settings choose for text files, SequenceFile and RCFile: none unless hive.exec.compress.output
// is true, and then that of mapreduce.output.fileoutputformat.compress.codec or its old name, by default deflate.
io::Codec OutputCodec(const Settings& settings);

}  // namespace forager::formats
