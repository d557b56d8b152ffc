#include "types/type_list.h"

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/text.h"

namespace forager {
namespace {

constexpr int kDeepest = 1000;
constexpr int kHivesPrecision = 10;

std::optional<TypeKind> KindNamed(std::string_view word) {
  for (uint8_t number = 0; number <= static_cast<uint8_t>(TypeKind::kUnion); ++number) {
    const std::string name = Type{TypeKind{number}}.Name();
    if (name.substr(0, name.find_first_of("<>(")) == word) return TypeKind{number};
  }
  return std::nullopt;
}

class TypeParser {
 public:
  explicit TypeParser(std::string_view text) : rest_(text) {}

  std::vector<Type> List(int depth, std::vector<std::string>* names = nullptr) {
    std::vector<Type> types;
    do {
      if (names != nullptr) names->push_back(Name());
      types.push_back(One(depth));
    } while (Accept(','));
    Require(depth == 0 ? rest_.empty() : Accept('>'));
    return types;
  }

 private:
  std::string Name() {
    const std::string_view name = rest_.substr(0, rest_.find(':'));
    rest_.remove_prefix(name.size());
    Require(Accept(':'));
    return std::string(Trim(name));
  }

  Type One(int depth) {
    const std::string_view word = rest_.substr(0, rest_.find_first_of("<>(,"));
    const std::optional<TypeKind> kind = KindNamed(Trim(word));
    Require(kind && depth < kDeepest);
    rest_.remove_prefix(word.size());
    Type type{*kind};
    if (type.kind == TypeKind::kDecimal && !rest_.starts_with('(')) return Type::Decimal(kHivesPrecision, 0);
    if (type.kind == TypeKind::kDecimal) {
      type.precision = Number('(');
      type.scale = rest_.starts_with(',') ? Number(',') : 0;
      Require(Accept(')') && type.precision >= std::max(type.scale, 1) && type.precision <= kMaxDecimalPrecision);
    } else if (type.kind == TypeKind::kChar || type.kind == TypeKind::kVarchar) {
      type.length = Number('(');
      Require(Accept(')'));
    } else if (!type.IsPrimitive()) {
      Require(Accept('<'));
      type.children = List(depth + 1, type.kind == TypeKind::kStruct ? &type.field_names : nullptr);
      Require(type.kind >= TypeKind::kStruct || type.children.size() == (type.kind == TypeKind::kMap ? 2 : 1));
    }
    return type;
  }

  int Number(char before) {
    Require(Accept(before));
    rest_ = Trim(rest_);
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

}  // namespace forager
