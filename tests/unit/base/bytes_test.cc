#include "base/bytes.h"

#include <gtest/gtest.h>

#include "base/error.h"

namespace forager {
namespace {

TEST(VInt, HasHadoopsBytes) {
  const std::pair<int64_t, std::string> cases[] = {
      {127, "\x7F"},      {-112, "\x90"},        {128, "\x8F\x80"},
      {-113, "\x87\x70"}, {300, "\x8E\x01\x2C"}, {INT64_MIN, "\x80\x7F\xFF\xFF\xFF\xFF\xFF\xFF\xFF"},
  };
  for (const auto& [value, expected] : cases) {
    std::string bytes;
    AppendVInt(bytes, value);
    EXPECT_EQ(bytes, expected) << value;
    EXPECT_EQ(ByteReader(bytes).VInt(), value);
  }
}

TEST(ByteReader, RefusesToReadPastTheEnd) {
  EXPECT_THROW(ByteReader("abc").BigEndian<uint32_t>(), Error);
  EXPECT_THROW(ByteReader("\x8E\x01").VInt(), Error);
}

}  // namespace
}  // namespace forager
