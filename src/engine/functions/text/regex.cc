// The functions of regular expressions.
#include "base/error.h"
#include "base/text.h"
#include "engine/functions/coercion.h"
#include "engine/functions/function.h"
#include "engine/functions/kernels.h"
#include "engine/functions/text/pattern.h"

namespace forager::engine {
namespace {

const Type kString = {TypeKind::kString};

// The first argument is the text and the second the pattern, whose faults show at once if it is a literal.
std::vector<Scalar> Checked(std::vector<Scalar> arguments) {
  if (arguments[1].value) Pattern::Of(std::get<std::string>(*arguments[1].value));
  return arguments;
}

Scalar Matches(Call& call) {
  return Apply("rlike", {TypeKind::kBoolean}, Checked(AsTexts(call)), RowByRow([](Vectors in, size_t row, Vector& out) {
                 const std::string_view expression = BytesAt(in[1], row);
                 Elements<bool>(out)[row] = !expression.empty() && Pattern::Of(expression).Find(BytesAt(in[0], row));
               }));
}

Scalar Split(Call& call) {
  return Apply(call.name, Type::Array(kString), Checked(AsTexts(call)),
               RowByRow([](Vectors in, size_t row, Vector& out) {
                 thread_local std::vector<std::string_view> parts;
                 parts.clear();
                 const std::string_view text = BytesAt(in[0], row);
                 Pattern& pattern = Pattern::Of(BytesAt(in[1], row));
                 size_t start = 0;
                 for (bool found = pattern.Find(text); found; found = pattern.FindNext()) {
                   if (pattern.End() == 0) continue;
                   parts.push_back(text.substr(start, pattern.Begin() - start));
                   start = pattern.End();
                 }
                 parts.push_back(text.substr(start));
                 const size_t first = GrowList(out, parts.size());
                 ListAt(out, row) = {first, parts.size()};
                 for (size_t i = 0; i < parts.size(); ++i) StoreBytes(ListItems(out), first + i, parts[i]);
               }));
}

// $n stands for a group, and a backslash makes the next character plain.
void AppendReplacement(std::string& out, std::string_view replacement, const Pattern& match) {
  const auto is_digit = [&](size_t i) {
    return i < replacement.size() && replacement[i] >= '0' && replacement[i] <= '9';
  };
  for (size_t i = 0; i < replacement.size(); ++i) {
    if (replacement[i] != '$') {
      out += replacement[replacement[i] == '\\' && i + 1 < replacement.size() ? ++i : i];
      continue;
    }
    size_t group = is_digit(++i) ? replacement[i] - '0' : SIZE_MAX;
    if (group > match.GroupCount())
      Fail("the replacement {} names no group of its pattern; write \\\\$ for a dollar sign", Quote(replacement));
    while (is_digit(i + 1) && group * 10 + replacement[i + 1] - '0' <= match.GroupCount())
      group = group * 10 + replacement[++i] - '0';
    out += match.Group(group).value_or("");
  }
}

Scalar Replace(Call& call) {
  return Apply(call.name, kString, Checked(AsTexts(call)), Writing([](Vectors in, size_t row, std::string& out) {
                 const std::string_view text = BytesAt(in[0], row);
                 Pattern& pattern = Pattern::Of(BytesAt(in[1], row));
                 size_t start = 0;
                 for (bool found = pattern.Find(text); found; found = pattern.FindNext()) {
                   out += text.substr(start, pattern.Begin() - start);
                   AppendReplacement(out, BytesAt(in[2], row), pattern);
                   start = pattern.End();
                 }
                 out += text.substr(start);
               }));
}

Scalar Extract(Call& call) {
  const Type number = {TypeKind::kInt};
  Scalar group = call.arguments.size() > 2 ? Cast(call.arguments[2], number) : Literal(number, Int128{1});
  return Apply(call.name, kString,
               Checked(Arguments(AsText(call.arguments[0]), AsText(call.arguments[1]), std::move(group))),
               RowByRow([](Vectors in, size_t row, Vector& out) {
                 Pattern& pattern = Pattern::Of(BytesAt(in[1], row));
                 const int32_t group = Elements<int32_t>(in[2])[row];
                 if (!pattern.Find(BytesAt(in[0], row))) return StoreBorrowed(out, row, "");
                 if (static_cast<size_t>(group) > pattern.GroupCount())
                   Fail("the regular expression {} has no group {}", Quote(BytesAt(in[1], row)), group);
                 const std::optional<std::string_view> part = pattern.Group(group);
                 part ? StoreBorrowed(out, row, *part) : SetNull(out, row);
               }));
}

constexpr Function kFunctions[] = {
    {"rlike", "x, y", Matches},
    {"regexp", "x, y", Matches},
    {"split", "x, y", Split},
    {"regexp_replace", "x, y, z", Replace},
    {"regexp_extract", "x, y, [z]", Extract},
};

}  // namespace

std::span<const Function> RegexFunctions() { return kFunctions; }

}  // namespace forager::engine
