// The functions of regular expressions.
#include "base/text.h"
#include "engine/functions/text/binding.h"
#include "engine/functions/text/patterns/pattern.h"

namespace forager::engine {
namespace {

using enum TypeKind;

// The faults of a pattern show at once if it is a literal.
void Check(const Scalar& pattern) {
  if (pattern.value) Pattern::Of(std::get<std::string>(*pattern.value));
}

// The first argument is the text and the second the pattern.
std::vector<Scalar> Checked(std::vector<Scalar> arguments) {
  Check(arguments[1]);
  return arguments;
}

Scalar Matches(Call& call) {
  return Apply("rlike", {kBoolean}, Checked(AsTexts(call)), RowByRow([](Vectors in, size_t row, Vector& out) {
                 const std::string_view expression = BytesAt(in[1], row);
                 Elements<bool>(out)[row] = !expression.empty() && Pattern::Of(expression).Find(BytesAt(in[0], row));
               }));
}

Scalar Split(Call& call) {
  return Apply(call.name, Type::Array({kString}), Checked(AsTexts(call)),
               RowByRow([](Vectors in, size_t row, Vector& out) {
                 thread_local std::vector<std::string_view> parts;
                 Pattern::Of(BytesAt(in[1], row)).Split(BytesAt(in[0], row), parts);
                 StoreTexts(out, row, parts);
               }));
}

// A quick test, which leaves large maps to SettleMapKeys().
bool MayRepeatKey(Vector& keys, size_t first, size_t count) {
  constexpr size_t kMostCompared = 64;
  if (count > kMostCompared) return true;
  const std::span all(Elements<duckdb::string_t>(keys) + first, count);
  for (auto key = all.begin(); key != all.end(); ++key) {
    if (std::find(all.begin(), key, *key) != key) return true;
  }
  return false;
}

void StoreEntries(Vector& maps, size_t row, std::span<const std::string_view> entries, Pattern& separator) {
  thread_local std::vector<std::string_view> halves;
  const size_t first = GrowList(maps, entries.size());
  ListAt(maps, row) = {first, entries.size()};
  Vector& keys = MapKeys(maps);
  Vector& values = MapValues(maps);
  for (size_t i = 0; i < entries.size(); ++i) {
    separator.Split(entries[i], halves, 2);
    StoreBytes(keys, first + i, halves[0]);
    halves.size() == 2 ? StoreBytes(values, first + i, halves[1]) : SetNull(values, first + i);
  }
  if (MayRepeatKey(keys, first, entries.size())) SettleMapKeys(maps, row);
}

// NULL gives an empty map, and a NULL delimiter stands for its default.
void StoreMaps(Vectors in, size_t count, Vector& out) {
  std::vector<std::string_view> entries;
  for (size_t row = 0; row < count; ++row) {
    const auto delimiter = [&](size_t index, std::string_view fallback) -> Pattern& {
      return Pattern::Of(index < in.size() ? BytesOrNull(in[index], row).value_or(fallback) : fallback);
    };
    entries.clear();
    if (!IsNull(in[0], row)) delimiter(1, ",").Split(BytesAt(in[0], row), entries);
    if (entries.size() > 1) {
      while (!entries.empty() && entries.back().empty()) entries.pop_back();
    }
    StoreEntries(out, row, entries, delimiter(2, ":"));
  }
}

Scalar TextToMap(Call& call) {
  std::vector<Scalar> arguments = AsTexts(call);
  std::ranges::for_each(std::span(arguments).subspan(1), Check);
  return Apply(call.name, Type::Map({kString}, {kString}), std::move(arguments), StoreMaps);
}

// Removes what follows a $: {name}, or as many digits as still name a group.
std::optional<size_t> TakeGroupNumber(std::string_view& rest, const Pattern& match) {
  if (const size_t end = rest.starts_with('{') ? rest.find('}') : 0; end > 0 && end < rest.size())
    return match.GroupNumber(std::exchange(rest, rest.substr(end + 1)).substr(1, end - 1));
  std::optional<size_t> group;
  for (; !rest.empty() && rest.front() >= '0' && rest.front() <= '9'; rest.remove_prefix(1)) {
    const size_t longer = group.value_or(0) * 10 + rest.front() - '0';
    if (longer > match.GroupCount()) break;
    group = longer;
  }
  return group;
}

// $ brings in a group, and a backslash makes the next character plain.
void AppendReplacement(std::string& out, std::string_view replacement, const Pattern& match) {
  for (std::string_view rest = replacement; !rest.empty();) {
    const char sign = rest.front();
    rest.remove_prefix(1);
    if (sign == '$') {
      const std::optional<size_t> group = TakeGroupNumber(rest, match);
      if (!group)
        Fail("the replacement {} names no group of its pattern; write \\\\$ for a dollar sign", Quote(replacement));
      out += match.Group(*group).value_or("");
    } else if (sign == '\\' && !rest.empty()) {
      out += rest.front();
      rest.remove_prefix(1);
    } else {
      out += sign;
    }
  }
}

Scalar Replace(Call& call) {
  return Apply(call.name, {kString}, Checked(AsTexts(call)), Writing([](Vectors in, size_t row, std::string& out) {
                 const std::string_view text = BytesAt(in[0], row);
                 Pattern& pattern = Pattern::Of(BytesAt(in[1], row));
                 size_t start = 0;
                 for (bool found = pattern.Find(text); found; found = pattern.FindNext()) {
                   out += text.substr(start, pattern.Begin() - start);
                   AppendReplacement(out, BytesAt(in[2], row), pattern);
                   CheckTextSize("regexp_replace", out.size());
                   start = pattern.End();
                 }
                 out += text.substr(start);
               }));
}

Scalar Extract(Call& call) {
  if (call.arguments.size() == 2) call.arguments.push_back(Literal({kInt}, Int128{1}));
  return Apply(call.name, {kString}, Checked(ArgumentsAs(call, {kString, kString, kInt})),
               RowByRow([](Vectors in, size_t row, Vector& out) {
                 Pattern& pattern = Pattern::Of(BytesAt(in[1], row));
                 const int32_t group = IntAt(in[2], row);
                 if (!pattern.Find(BytesAt(in[0], row))) return StoreBorrowed(out, row, "");
                 if (static_cast<size_t>(group) > pattern.GroupCount())
                   Fail("the regular expression {} has no group {}", Quote(BytesAt(in[1], row)), group);
                 const std::optional<std::string_view> part = pattern.Group(group);
                 part ? StoreBorrowed(out, row, *part) : SetNull(out, row);
               }));
}

constexpr Function kFunctions[] = {
    {"rlike", "text, pattern", Matches},
    {"regexp", "text, pattern", Matches},
    {"split", "text, pattern", Split},
    {"str_to_map", "text, [between_entries], [after_key]", TextToMap},
    {"regexp_replace", "text, pattern, replacement", Replace},
    {"regexp_extract", "text, pattern, [group]", Extract},
};

}  // namespace

std::span<const Function> RegexFunctions() { return kFunctions; }

}  // namespace forager::engine
