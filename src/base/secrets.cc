#include "base/secrets.h"

#include <algorithm>

#include "base/text.h"

namespace forager {

bool MentionsSecret(std::string_view text) {
  constexpr std::string_view kSigns[] = {"password",   "passwd",     "paswd",  "pswd",   "_pwd",
                                         ".pwd",       ":pwd=",      "secret", "_token", "credential",
                                         "access.key", "access_key", "api_key"};
  const std::string lower = ToLower(text);
  return std::ranges::any_of(kSigns, [&](std::string_view sign) { return lower.find(sign) != std::string::npos; });
}

std::string MaskSecrets(std::string_view text) {
  constexpr size_t kNone = std::string::npos;
  std::string masked(text);
  const std::string lower = ToLower(text);
  const auto mask = [&](size_t begin, size_t end) {
    if (begin < end) std::fill(masked.begin() + begin, masked.begin() + std::min(end, masked.size()), '*');
  };
  for (const std::string_view scheme : {"mongodb://", "mongodb+srv://"}) {
    for (size_t start = lower.find(scheme); start != kNone; start = lower.find(scheme, start)) {
      start += scheme.size();
      const std::string_view line = text.substr(start, text.find('\n', start) - start);
      if (const size_t colon = line.find(':'), at = line.rfind('@'); at != kNone && colon < at) {
        mask(start + colon + 1, start + at);
      }
      start += line.size();
    }
  }
  for (const std::string_view option : {"keyfilepassword=", "keypassword=", "aws_session_token:"}) {
    for (size_t start = lower.find(option); start != kNone; start = lower.find(option, start)) {
      const size_t begin = start + option.size();
      start = text.find_first_of("&'\"\n", begin);
      mask(begin, start);
    }
  }
  return masked;
}

}  // namespace forager
