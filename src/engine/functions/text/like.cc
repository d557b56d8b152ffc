// LIKE, where % stands for any text, _ for any character, and a backslash before either for that sign itself.
#include "base/text.h"
#include "engine/functions/text/binding.h"
#include "engine/functions/text/characters.h"

namespace forager::engine {
namespace {

// Goes back only to the latest %, so the time is at most the product of the lengths.
bool Matches(std::string_view text, std::string_view pattern) {
  std::optional<std::pair<std::string_view, std::string_view>> retry;
  while (!text.empty() || pattern.starts_with('%')) {
    const bool escaped = pattern.starts_with("\\%") || pattern.starts_with("\\_");
    if (pattern.starts_with('%')) {
      pattern.remove_prefix(1);
      if (pattern.empty()) return true;
      retry = {text, pattern};
    } else if (pattern.starts_with('_')) {
      TakeCharacter(text);
      pattern.remove_prefix(1);
    } else if (!pattern.empty() && pattern[escaped ? 1 : 0] == text.front()) {
      text.remove_prefix(1);
      pattern.remove_prefix(escaped ? 2 : 1);
    } else if (retry) {
      auto& [rest, after] = *retry;
      TakeCharacter(rest);
      if (!IsOneOf(after.front(), U"%_\\")) rest.remove_prefix(std::min(rest.find(after.front()), rest.size()));
      std::tie(text, pattern) = *retry;
    } else {
      return false;
    }
  }
  return pattern.empty();
}

// One argument's pattern. If that is constant and has no sign but %, it is cut into the pieces between those.
class LikePattern {
 public:
  explicit LikePattern(const Scalar& pattern) {
    if (!pattern.value) return;
    const auto& text = std::get<std::string>(*pattern.value);
    if (text.find_first_of("_\\") != std::string::npos) return;
    for (const std::string_view piece : SplitAt(text, '%')) pieces_.emplace_back(piece);
  }

  bool Fits(std::string_view text, Vector& patterns, size_t row) const {
    if (pieces_.empty()) return Matches(text, BytesAt(patterns, row));
    if (pieces_.size() == 1) return text == pieces_.front();
    if (!text.starts_with(pieces_.front())) return false;
    size_t at = pieces_.front().size();
    for (const std::string& piece : std::span(pieces_).subspan(1, pieces_.size() - 2)) {
      at = text.find(piece, at);
      if (at == std::string_view::npos) return false;
      at += piece.size();
    }
    return text.substr(at).ends_with(pieces_.back());
  }

 private:
  std::vector<std::string> pieces_;
};

// Any NULL gives NULL, even if the other patterns settle the answer.
template <bool kAll>
Scalar Like(Call& call) {
  std::vector<Scalar> arguments = AsTexts(call);
  const std::vector<LikePattern> patterns(arguments.begin() + 1, arguments.end());
  return Apply(call.name, {TypeKind::kBoolean}, std::move(arguments),
               RowByRow([patterns](Vectors in, size_t row, Vector& out) {
                 size_t i = 0;
                 while (i < patterns.size() && patterns[i].Fits(BytesAt(in[0], row), in[i + 1], row) == kAll) ++i;
                 Elements<bool>(out)[row] = (i == patterns.size()) == kAll;
               }));
}

constexpr Function kFunctions[] = {
    {"like", "text, pattern", Like<true>},
    {"likeall", "text, pattern, [pattern], ...", Like<true>},
    {"likeany", "text, pattern, [pattern], ...", Like<false>},
};

}  // namespace

std::span<const Function> LikeFunctions() { return kFunctions; }

}  // namespace forager::engine
