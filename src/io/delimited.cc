#include "io/delimited.h"

#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/util/delimited_message_util.h>

namespace forager::io {

void AppendDelimited(std::string& out, const google::protobuf::MessageLite& message) {
  google::protobuf::io::StringOutputStream stream(&out);
  google::protobuf::util::SerializeDelimitedToZeroCopyStream(message, &stream);
}

bool ReceiveDelimited(Stream& stream, google::protobuf::MessageLite& message, size_t limit, Duration timeout) {
  size_t size = 0;
  char byte = 0;
  for (int shift = 0; shift == 0 || (byte & 0x80) != 0; shift += 7) {
    if (shift > 28) return false;
    stream.Receive({&byte, 1}, timeout);
    size |= static_cast<size_t>(byte & 0x7f) << shift;
  }
  if (size > limit) return false;
  std::string bytes(size, '\0');
  stream.Receive(bytes, timeout);
  return message.ParseFromString(bytes);
}

}  // namespace forager::io
