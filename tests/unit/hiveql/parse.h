#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>

#include "hiveql/script.h"

namespace forager::hiveql {

inline Statement ParseFirst(std::string_view sql, const Settings& settings = {}) {
  return std::get<Statement>(Script("", sql).Next(settings).value().body);
}

template <typename Body>
Body Parse(std::string_view sql, const Settings& settings = {}) {
  return std::get<Body>(ParseFirst(sql, settings).body);
}

// What the user is shown for a script, or nothing if it is sound.
inline std::string Complaint(std::string_view sql, const Settings& settings = {}) {
  Script script("", sql);
  try {
    while (script.Next(settings)) continue;
    return "";
  } catch (const ScriptError& error) {
    return script.Explain(error);
  }
}

// Each case is a script and a part of its message.
inline void ExpectComplaints(std::initializer_list<std::pair<std::string, std::string>> cases) {
  for (const auto& [sql, message] : cases)
    EXPECT_THAT(Complaint(sql), testing::HasSubstr(message)) << sql.substr(0, 200);
}

inline std::string Repeat(std::string_view text, size_t count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

}  // namespace forager::hiveql
