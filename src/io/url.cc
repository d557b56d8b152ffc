#include "io/url.h"

#include <curl/curl.h>

#include "io/handle.h"

namespace forager::io {

// libcurl takes a size of 0 to mean that the text ends with NUL.
std::string Escape(std::string_view text) {
  if (text.empty()) return "";
  return Handle<char, curl_free>(curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size()))).get();
}

std::string Unescape(std::string_view text) {
  if (text.empty()) return "";
  int size = 0;
  const Handle<char, curl_free> plain(curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &size));
  return {plain.get(), static_cast<size_t>(size)};
}

}  // namespace forager::io
