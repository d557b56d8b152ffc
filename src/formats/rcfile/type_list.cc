#include "formats/rcfile/type_list.h"

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/text.h"

namespace forager::formats {
namespace {

// In the order of TypeKind.
constexpr std::string_view kWords[] = {"void",      "boolean", "tinyint", "smallint", "int",      "bigint", "decimal",
                                       "float",     "double",  "string",  "varchar",  "char",     "binary", "date",
                                       "timestamp", "array",   "map",     "struct",   "uniontype"};
constexpr int kDeepest = 1000;

class TypeParser {
 public:
  explicit TypeParser(std::string_view text) : rest_(text) {}

  std::vector<Type> List(int depth) {
    std::vector<Type> types = {One(depth)};
    while (Accept(',')) types.push_back(One(depth));
    Require(depth == 0 ? rest_.empty() : Accept('>'));
    return types;
  }

 private:
  Type One(int depth) {
    Accept(':');
    const auto* word = std::ranges::find(kWords, rest_.substr(0, rest_.find_first_of("<>(,")));
    Require(word != std::end(kWords) && depth < kDeepest);
    rest_.remove_prefix(word->size());
    Type type{.kind = static_cast<TypeKind>(word - std::begin(kWords))};
    if (type.kind == TypeKind::kDecimal) {
      type.precision = Number('(');
      type.scale = Number(',');
      Require(Accept(')') && type.precision >= std::max(type.scale, 1) && type.precision <= kMaxDecimalPrecision);
    } else if (type.kind == TypeKind::kChar || type.kind == TypeKind::kVarchar) {
      type.length = Number('(');
      Require(Accept(')'));
    } else if (!type.IsPrimitive()) {
      Require(Accept('<'));
      type.children = List(depth + 1);
      Require(type.kind >= TypeKind::kStruct || type.children.size() == (type.kind == TypeKind::kMap ? 2 : 1));
      if (type.kind == TypeKind::kStruct) type.field_names.resize(type.children.size());
    }
    return type;
  }

  int Number(char before) {
    Require(Accept(before));
    uint16_t number = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    Require(error == std::errc());
    rest_.remove_prefix(end - rest_.data());
    return number;
  }

  bool Accept(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void Require(bool condition) const {
    if (!condition) Fail("its column types are malformed at {}", Quote(rest_));
  }

  std::string_view rest_;
};

}  // namespace

Type WithoutNames(Type type) {
  for (std::string& name : type.field_names) name.clear();
  for (Type& child : type.children) child = WithoutNames(std::move(child));
  return type;
}

std::string PrintTypeList(std::span<const Type> types) {
  std::vector<std::string> names;
  for (const Type& type : types) names.push_back(WithoutNames(type).Name());
  return Join(names, ",");
}

std::vector<Type> ParseTypeList(std::string_view text) { return TypeParser(text).List(0); }

}  // namespace forager::formats
