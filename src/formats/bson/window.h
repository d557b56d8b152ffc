// Forward reading of a dump's bytes, compressed or not.
#pragma once

#include <memory>
#include <string_view>

#include "io/codec.h"

namespace forager::formats::bson {

class Window {
 public:
  virtual ~Window() = default;

  // What lies ahead: at least `size` bytes, unless the file ends first. It stays valid until the next Peek().
  virtual std::string_view Peek(size_t size) = 0;

  // `size` bytes must have been peeked at.
  virtual void Skip(size_t size) = 0;

  virtual uint64_t Offset() const = 0;

  // The offset in the stored bytes.
  virtual uint64_t StoredOffset() const = 0;
};

// Reading will stop soon after `end`. A compressed file starts at 0. `file` outlives the window.
std::unique_ptr<Window> OpenWindow(io::FileSystem& files, const io::FileStatus& file, io::Codec codec, uint64_t begin,
                                   uint64_t end);

// The whole document that lies ahead. Throws an Error if it is cut off or has an impossible size.
std::string_view PeekDocument(Window& window);

// How far ahead the first document starts, from anywhere in a file of bare documents. Nothing marks their starts, so it
// is the first place from which a megabyte, or all that is left, reads as documents. The end of the file counts as one.
size_t FindDocumentStart(Window& window);

}  // namespace forager::formats::bson
