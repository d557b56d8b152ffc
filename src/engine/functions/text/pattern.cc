#include "engine/functions/text/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <cctype>

#include "base/error.h"
#include "base/text.h"
#include "io/handle.h"
#include "types/scalars.h"

namespace forager::engine {
namespace {

PCRE2_SPTR Units(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data()); }

std::string Reason(int code) {
  std::array<PCRE2_UCHAR, 200> words{};
  pcre2_get_error_message(code, words.data(), words.size());
  return reinterpret_cast<const char*>(words.data());
}

// Java has \uXXXX, calls POSIX's classes \p{Alpha} and so on, and puts Is before scripts and categories.
std::string InPcreSyntax(std::string_view java) {
  constexpr std::string_view kPosix[] = {"Lower", "Upper", "ASCII", "Alpha", "Digit",  "Alnum", "Punct",
                                         "Graph", "Print", "Blank", "Cntrl", "XDigit", "Space"};
  std::string pcre;
  for (bool in_class = false; !java.empty();) {
    size_t size = java[0] == '\\' ? 2 : 1;
    const size_t brace = java.find('}');
    if (java.starts_with("\\Q")) {
      size = std::min(java.find("\\E"), java.size());
      pcre += java.substr(0, size);
    } else if (java.starts_with("\\u") && java.size() >= 6) {
      pcre += fmt::format("\\x{{{}}}", java.substr(2, 4));
      size = 6;
    } else if ((java.starts_with("\\p{") || java.starts_with("\\P{")) && brace != std::string_view::npos) {
      const std::string_view name = java.substr(3, brace - 3);
      const std::string posix = fmt::format("[:{}{}:]", java[1] == 'P' ? "^" : "", ToLower(name));
      pcre += std::ranges::count(kPosix, name) == 0
                  ? fmt::format("\\{}{{{}}}", java[1], name.substr(name.starts_with("Is") ? 2 : 0))
              : in_class ? posix
                         : "[" + posix + "]";
      size = brace + 1;
    } else {
      if (in_class && (java[0] == '[' || java.starts_with("&&"))) Fail("has a class within a class; write it as one");
      if (java[0] == '[' || java[0] == ']') in_class = java[0] == '[';
      pcre += java.substr(0, size);
    }
    java.remove_prefix(std::min(size, java.size()));
  }
  return pcre;
}

}  // namespace

struct Pattern::Compiled {
  io::Handle<pcre2_code, pcre2_code_free> code;
  io::Handle<pcre2_match_data, pcre2_match_data_free> match;
  PCRE2_SIZE* bounds = nullptr;
};

Pattern& Pattern::Of(std::string_view expression) {
  constexpr size_t kMostKept = 64;
  thread_local std::map<std::string, Pattern, std::less<>> kept;
  if (const auto known = kept.find(expression); known != kept.end()) return known->second;
  if (kept.size() == kMostKept) kept.clear();
  return kept.emplace(expression, expression).first->second;
}

Pattern::Pattern(std::string_view expression) : compiled_(std::make_unique<Compiled>()), expression_(expression) {
  const std::string where = "the regular expression " + Quote(expression);
  const std::string pcre = WithContext(where, [&] { return "(*ANYCRLF)" + InPcreSyntax(expression); });
  int error = 0;
  PCRE2_SIZE offset = 0;
  compiled_->code.reset(pcre2_compile(Units(pcre), pcre.size(), PCRE2_MATCH_INVALID_UTF, &error, &offset, nullptr));
  if (!compiled_->code) Fail("{} is not valid: {}", where, Reason(error));
  pcre2_jit_compile(compiled_->code.get(), PCRE2_JIT_COMPLETE);
  compiled_->match.reset(pcre2_match_data_create_from_pattern(compiled_->code.get(), nullptr));
  compiled_->bounds = pcre2_get_ovector_pointer(compiled_->match.get());
}

Pattern::~Pattern() = default;

bool Pattern::Find(std::string_view text, size_t from) {
  text_ = text;
  const auto match = [&](uint32_t options) {
    return pcre2_match(compiled_->code.get(), Units(text), text.size(), from, options, compiled_->match.get(), nullptr);
  };
  int result = match(0);
  if (result == PCRE2_ERROR_JIT_STACKLIMIT) result = match(PCRE2_NO_JIT);
  if (result >= 0 || result == PCRE2_ERROR_NOMATCH) return result >= 0;
  Fail("the regular expression {} backtracks too much on {} ({}); simplify it", Quote(expression_), Quote(text),
       Reason(result));
}

bool Pattern::FindNext() {
  if (End() > Begin()) return Find(text_, End());
  return End() < text_.size() && Find(text_, End() + std::max<size_t>(CutToLength(text_.substr(End()), 1).size(), 1));
}

std::optional<std::string_view> Pattern::Group(size_t number) const {
  const PCRE2_SIZE* bounds = compiled_->bounds + 2 * number;
  return bounds[0] == PCRE2_UNSET ? std::nullopt : std::optional(text_.substr(bounds[0], bounds[1] - bounds[0]));
}

size_t Pattern::GroupCount() const { return pcre2_get_ovector_count(compiled_->match.get()) - 1; }
size_t Pattern::Begin() const { return compiled_->bounds[0]; }
size_t Pattern::End() const { return compiled_->bounds[1]; }

}  // namespace forager::engine
