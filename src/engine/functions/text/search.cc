// Finding and replacing plain text.
#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <filesystem>
#include <fstream>

#include "base/text.h"
#include "engine/functions/coercion.h"
#include "engine/functions/text/binding.h"
#include "engine/functions/text/characters.h"
#include "types/scalars.h"

namespace forager::engine {
namespace {

using enum TypeKind;

constexpr size_t kNowhere = std::string_view::npos;

// From 1, or 0 for none. Hive skips `skipped` units, but answers in code points, and finds '' at 1 from any start.
int32_t Position(std::string_view text, std::string_view part, int64_t skipped) {
  if (skipped < 0 || std::ssize(text) - skipped < std::ssize(part)) return 0;
  if (part.empty()) return 1;
  std::string_view rest = text;
  while (skipped > 0 && !rest.empty()) skipped -= TakeCharacter(rest).Units();
  const size_t found = text.find(part, text.size() - rest.size());
  return found == kNowhere ? 0 : CountCodePoints(text.substr(0, found)) + 1;
}

Scalar Instr(Call& call) {
  return Apply(call.name, {kInt}, AsTexts(call), RowByRow([](Vectors in, size_t row, Vector& out) {
                 Elements<int32_t>(out)[row] = Position(BytesAt(in[0], row), BytesAt(in[1], row), 0);
               }));
}

Scalar Locate(Call& call) {
  return Apply(call.name, {kInt}, ArgumentsAs(call, {kString, kString, kInt}),
               [](Vectors in, size_t count, Vector& out) {
                 RowByRow([in](Vectors, size_t row, Vector& positions) {
                   const int64_t start = in.size() == 2 ? 1 : IsNull(in[2], row) ? 0 : IntAt(in[2], row);
                   Elements<int32_t>(positions)[row] = Position(BytesAt(in[1], row), BytesAt(in[0], row), start - 1);
                 })(in.first(2), count, out);
               });
}

int32_t PlaceInSet(std::string_view text, std::string_view set) {
  for (int32_t place = 1;; ++place) {
    const size_t comma = set.find(',');
    if (set.substr(0, comma) == text) return place;
    if (comma == kNowhere) return 0;
    set.remove_prefix(comma + 1);
  }
}

Scalar FindInSet(Call& call) {
  return Apply(call.name, {kInt}, AsTexts(call), RowByRow([](Vectors in, size_t row, Vector& out) {
                 Elements<int32_t>(out)[row] = PlaceInSet(BytesAt(in[0], row), BytesAt(in[1], row));
               }));
}

int32_t PlaceAmongOthers(Vectors in, size_t row) {
  if (IsNull(in[0], row)) return 0;
  const auto is_nan = [row](Vector& values) { return !ElementsEqual(values, row, values, row); };
  for (size_t i = 1; i < in.size(); ++i) {
    if (!IsNull(in[i], row) && (ElementsEqual(in[0], row, in[i], row) || (is_nan(in[0]) && is_nan(in[i])))) return i;
  }
  return 0;
}

// Hive's optimiser forgets the suffix of 7L, 7S and 7Y.
void RetypeInteger(Scalar& value) {
  if (!value.value || !value.type.IsInteger()) return;
  const Int128 number = std::get<Int128>(*value.value);
  value.type = {number >= INT32_MIN && number <= INT32_MAX ? kInt : kBigInt};
}

// Hive casts nothing here: an INT never equals a BIGINT.
Scalar PlaceOfValue(Call& call) {
  std::ranges::for_each(call.arguments, RetypeInteger);
  const TypeKind kind = call.arguments[0].type.kind;
  std::vector<Scalar*> values;
  for (Scalar& value : call.arguments) {
    if (!value.type.IsPrimitive()) Fail("field takes primitive values, not {}", ToUpper(value.type.Name()));
    if (value.type.kind != kind) value = Literal({kVoid}, std::nullopt);
    values.push_back(&value);
  }
  Unify(values);
  return Apply(call.name, {kInt}, std::move(call.arguments), [](Vectors in, size_t count, Vector& out) {
    for (size_t row = 0; row < count; ++row) Elements<int32_t>(out)[row] = PlaceAmongOthers(in, row);
  });
}

// An empty `part` is found around each character.
void AppendReplaced(std::string& out, std::string_view text, std::string_view part, std::string_view replacement) {
  for (size_t found = 0; (found = text.find(part)) != kNowhere;) {
    out.append(text.substr(0, found)).append(replacement);
    CheckTextSize("replace", out.size());
    if (text.empty()) break;
    text.remove_prefix(found + part.size());
    if (part.empty()) out += TakeCharacter(text).bytes;
  }
  out += text;
}

Scalar Replace(Call& call) {
  return Apply(call.name, {kString}, AsTexts(call), Writing([](Vectors in, size_t row, std::string& text) {
                 AppendReplaced(text, BytesAt(in[0], row), BytesAt(in[1], row), BytesAt(in[2], row));
               }));
}

class Translation {
 public:
  // Costs nothing for the same two as last time. They must outlive this.
  void Use(std::string_view from, std::string_view to) {
    if (from == from_ && to == to_) return;
    from_ = from;
    to_ = to;
    ascii_.fill(std::nullopt);
    others_.clear();
    while (!from.empty()) {
      const Character old = TakeCharacter(from);
      const std::string_view replacement = to.empty() ? "" : TakeCharacter(to).bytes;
      if (old.code >= ascii_.size()) {
        others_.emplace(old.bytes, replacement);
      } else if (!ascii_[old.code]) {
        ascii_[old.code] = replacement;
      }
    }
  }

  void Append(std::string& out, std::string_view text) const {
    while (!text.empty()) {
      const Character old = TakeCharacter(text);
      if (old.code < ascii_.size()) {
        ascii_[old.code] ? out += *ascii_[old.code] : out += old.bytes.front();
      } else {
        const auto found = others_.find(old.bytes);
        out += found == others_.end() ? old.bytes : found->second;
      }
    }
  }

 private:
  std::string_view from_;
  std::string_view to_;
  std::array<std::optional<std::string_view>, 128> ascii_;
  absl::flat_hash_map<std::string_view, std::string_view> others_;
};

Scalar Translate(Call& call) {
  return Apply(call.name, {kString}, AsTexts(call), [](Vectors in, size_t count, Vector& out) {
    Translation translation;
    Writing([&](Vectors, size_t row, std::string& text) {
      translation.Use(BytesAt(in[1], row), BytesAt(in[2], row));
      translation.Append(text, BytesAt(in[0], row));
    })(in, count, out);
  });
}

// Delimiters may overlap. From the right, Hive drops only the first character of the delimiter at which it cuts.
std::string_view CutAtDelimiter(std::string_view text, std::string_view delimiter, int32_t count) {
  if (delimiter.empty() || count == 0) return "";
  if (count > 0) {
    size_t found = text.find(delimiter);
    while (--count > 0 && found != kNowhere) found = text.find(delimiter, found + 1);
    return text.substr(0, found);
  }
  size_t found = text.rfind(delimiter);
  while (++count < 0 && found != kNowhere) found = found == 0 ? kNowhere : text.rfind(delimiter, found - 1);
  return found == kNowhere ? text : text.substr(found + TakeCharacter(delimiter).bytes.size());
}

// An empty text or delimiter gives '' even if an argument after it is NULL.
void StoreSubstringIndex(Vectors in, size_t row, Vector& out) {
  for (Vector& text : in.first(2)) {
    if (IsNull(text, row)) return SetNull(out, row);
    if (BytesAt(text, row).empty()) return StoreBorrowed(out, row, "");
  }
  if (IsNull(in[2], row)) return SetNull(out, row);
  StoreBorrowed(out, row, CutAtDelimiter(BytesAt(in[0], row), BytesAt(in[1], row), IntAt(in[2], row)));
}

Scalar SubstringIndex(Call& call) {
  return Apply(call.name, {kString}, ArgumentsAs(call, {kString, kString, kInt}),
               [](Vectors in, size_t count, Vector& out) {
                 for (size_t row = 0; row < count; ++row) StoreSubstringIndex(in, row, out);
               });
}

absl::flat_hash_set<std::string> ReadLines(const std::string& path) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  std::ifstream file;
  if (!error) file.open(path, std::ios::binary);
  if (!file.is_open())
    Fail("in_file cannot read {}; give the path of a file on this machine", Quote(path, path.size()));
  if (size > kMostTextBytes) Fail("{} is over 128 MB, too large for in_file; join a table instead", Quote(path));
  absl::flat_hash_set<std::string> lines;
  for (std::string line; std::getline(file, line);) {
    if (line.ends_with('\r')) line.pop_back();
    for (const std::string_view part : SplitAt(line, '\r')) lines.emplace(part);
  }
  return lines;
}

Scalar InFile(Call& call) {
  const auto lines = std::make_shared<const absl::flat_hash_set<std::string>>(ReadLines(ConstantText(call, 1)));
  call.arguments[0] = WithPadding(AsText(std::move(call.arguments[0])));
  return ApplyToFirst(call, {kBoolean}, RowByRow([lines](Vectors in, size_t row, Vector& out) {
                        Elements<bool>(out)[row] = lines->contains(BytesAt(in[0], row));
                      }));
}

constexpr Function kFunctions[] = {
    {"instr", "text, part", Instr},
    {"locate", "part, text, [start]", Locate},
    {"find_in_set", "text, list", FindInSet},
    {"field", "value, candidate, [candidate], ...", PlaceOfValue},
    {"replace", "text, part, replacement", Replace},
    {"translate", "text, from, to", Translate},
    {"substring_index", "text, delimiter, count", SubstringIndex},
    {"in_file", "text, path", InFile},
};

}  // namespace

std::span<const Function> SearchFunctions() { return kFunctions; }

}  // namespace forager::engine
