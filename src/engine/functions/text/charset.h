#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/serdes/converter.h"

namespace forager::engine {

// A charset by its name in Java. For one thread.
class Charset {
 public:
  // The result lasts until the thread's next call. Throws an Error for an unknown name.
  static Charset& Named(std::string_view name);

  explicit Charset(std::string_view name);

  // From and to UTF-8. Both append, and give false for what has no exact counterpart.
  bool Encode(std::string_view text, std::string& out);
  bool Decode(std::string_view bytes, std::string& out);

  // Appends U+FFFD for what has no counterpart.
  void DecodeLoosely(std::string_view bytes, std::string& out);

 private:
  enum class Form { kUtf8, kUtf16, kUtf16BigEndian, kUtf16LittleEndian, kOther };

  Form form_ = Form::kOther;
  std::optional<formats::Converter> encoder_;
  std::optional<formats::Converter> decoder_;
};

}  // namespace forager::engine
