#include "formats/sniff.h"

#include <gtest/gtest.h>

namespace forager::formats {
namespace {

// Real files of each format are in tests/system/test_text_files.py.
TEST(Sniff, TakesTextForTextWhateverItStartsWith) {
  for (const char* text : {"ORC", "ORCA\1\1x\n", "ORC\n", "ORC\1a\2b\n", "SEQ\1org.x\n", "SEQUEL,1.5\n", "RCF\1\1x\n",
                           "PAR1,2\n", "Obj\1x\n", "BZh9\n", "PK\3\4\n", "\xFF\xFE in Latin-1\n", ""}) {
    EXPECT_EQ(SniffFormat(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace forager::formats
