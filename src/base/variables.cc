#include "base/variables.h"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/error.h"

namespace forager {
namespace {

constexpr int kMaxDepth = 40;  // as in Hive
constexpr size_t kMaxValueBytes = size_t{64} << 20;

class Expander {
 public:
  explicit Expander(const FindVariable& find) : find_(find) {}

  Expansion Expand(std::string_view source, int depth) {
    Expansion result;
    std::vector<Opening> openings;
    for (size_t i = 0; i < source.size(); ++i) {
      if (source.substr(i, 2) == "${") openings.push_back({.offset = result.text.size(), .source_offset = i});
      result.text += source[i];
      if (source[i] == ' ' || source[i] == '\n') openings.clear();
      if (source[i] != '}' || openings.empty()) continue;
      if (Replace(result, openings.back(), i + 1, depth)) {
        openings.pop_back();
      } else {
        openings.clear();
      }
    }
    return result;
  }

 private:
  // A "${" whose "}" has yet to come.
  struct Opening {
    size_t offset;
    size_t source_offset;
  };

  // Replaces the variable with which `result` ends, if it has a value.
  bool Replace(Expansion& result, Opening opening, size_t source_end, int depth) {
    const std::string name = result.text.substr(opening.offset + 2, result.text.size() - opening.offset - 3);
    const std::optional<std::string> value = find_(name);
    if (!value) {
      result.unset.push_back(name);
      return false;
    }
    if (depth == kMaxDepth) Fail("${{{}}} leads back to itself, or through more than {} variables", name, kMaxDepth);
    value_bytes_ += name.size() + value->size();
    if (value_bytes_ > kMaxValueBytes) Fail("variables expand to more than {} MB", kMaxValueBytes >> 20);

    const Expansion inner = Expand(*value, depth + 1);
    result.text.replace(opening.offset, std::string::npos, inner.text);
    result.unset.insert(result.unset.end(), inner.unset.begin(), inner.unset.end());
    while (!result.replacements.empty() && result.replacements.back().source_begin > opening.source_offset) {
      result.replacements.pop_back();
    }
    result.replacements.push_back({opening.offset, result.text.size(), opening.source_offset, source_end});
    return true;
  }

  const FindVariable& find_;
  size_t value_bytes_ = 0;
};

}  // namespace

size_t Expansion::SourceOffset(size_t offset) const {
  const auto next = std::ranges::upper_bound(replacements, offset, {}, &Replacement::begin);
  if (next == replacements.begin()) return offset;
  const Replacement& last = *std::prev(next);
  return offset < last.end ? last.source_begin : last.source_end + (offset - last.end);
}

Expansion ExpandVariables(std::string_view source, const FindVariable& find) {
  return Expander(find).Expand(source, 0);
}

std::optional<std::string> FindEnvironmentVariable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

std::optional<std::string> FindSystemProperty(std::string_view name) {
  if (name == "java.io.tmpdir") return "/tmp";
  if (name == "user.dir") return std::filesystem::current_path();
  if (name == "user.home") return FindEnvironmentVariable("HOME");
  if (name != "user.name") return std::nullopt;
  const passwd* user = getpwuid(geteuid());
  return user != nullptr ? user->pw_name : FindEnvironmentVariable("USER");
}

}  // namespace forager
