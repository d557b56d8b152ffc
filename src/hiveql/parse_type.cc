#include <algorithm>
#include <set>

#include "base/text.h"
#include "hiveql/grammar.h"

namespace forager::hiveql {
namespace {

constexpr int kDefaultPrecision = 10;
constexpr int kMaxCharLength = 255;
constexpr int kMaxVarcharLength = 65535;
constexpr size_t kMaxUnionAlternatives = 127;

struct NamedKind {
  std::string_view name;
  TypeKind kind;
};

constexpr NamedKind kKinds[] = {
    {"boolean", TypeKind::kBoolean}, {"tinyint", TypeKind::kTinyInt}, {"smallint", TypeKind::kSmallInt},
    {"int", TypeKind::kInt},         {"integer", TypeKind::kInt},     {"bigint", TypeKind::kBigInt},
    {"long", TypeKind::kBigInt},     {"float", TypeKind::kFloat},     {"double", TypeKind::kDouble},
    {"decimal", TypeKind::kDecimal}, {"numeric", TypeKind::kDecimal}, {"dec", TypeKind::kDecimal},
    {"string", TypeKind::kString},   {"varchar", TypeKind::kVarchar}, {"char", TypeKind::kChar},
    {"binary", TypeKind::kBinary},   {"date", TypeKind::kDate},       {"timestamp", TypeKind::kTimestamp},
    {"array", TypeKind::kArray},     {"map", TypeKind::kMap},         {"struct", TypeKind::kStruct},
    {"uniontype", TypeKind::kUnion},
};

TypeKind ParseKind(Parser& in) {
  in.Refuse({"timestamp with local time zone", "timestamplocaltz", "interval"});
  if (in.Accept("double precision")) return TypeKind::kDouble;
  for (const auto& [name, kind] : kKinds) {
    if (in.Accept(name)) return kind;
  }
  if (!in.At(Token::Kind::kWord)) in.FailExpected("a type");
  std::vector<std::string> names;
  for (const NamedKind& known : kKinds) names.push_back(ToUpper(known.name));
  FailAt(in.Here(), "{} is not a type{}", Quote(in.Peek().written), DidYouMean(in.Peek().text, names));
}

Type ParseDecimal(Parser& in) {
  if (!in.Accept("(")) return Type::Decimal(kDefaultPrecision, 0);
  const int precision = in.Integer("a precision", 1, kMaxDecimalPrecision);
  const int scale = in.Accept(",") ? in.Integer("a scale", 0, precision) : 0;
  in.Expect(")");
  return Type::Decimal(precision, scale);
}

Type ParseBoundedText(Parser& in, TypeKind kind) {
  if (!in.Accept("(")) in.FailExpected("a length, such as (20)");
  const int length = in.Integer("a length", 1, kind == TypeKind::kChar ? kMaxCharLength : kMaxVarcharLength);
  in.Expect(")");
  return {.kind = kind, .length = length};
}

Type ParseMapEntry(Parser& in) {
  const Position position = in.Here();
  Type key = ParseType(in);
  if (!key.IsPrimitive()) FailAt(position, "the key of a MAP must be of a primitive type, not {}", key.Name());
  in.Expect(",");
  return Type::Map(std::move(key), ParseType(in));
}

Type ParseFields(Parser& in) {
  Type record{.kind = TypeKind::kStruct};
  std::set<std::string> names;
  do {
    const Position position = in.Here();
    const std::string& name = record.field_names.emplace_back(in.AnyName("a field name"));
    if (!names.insert(name).second) FailAt(position, "the STRUCT has two fields called {}", name);
    in.Expect(":");
    record.children.push_back(ParseType(in));
    if (in.Accept("comment")) in.String("a comment");
  } while (in.Accept(","));
  return record;
}

Type ParseAlternatives(Parser& in) {
  const Position position = in.Here();
  Type type{.kind = TypeKind::kUnion, .children = in.List(ParseType)};
  if (type.children.size() > kMaxUnionAlternatives) {
    FailAt(position, "a UNIONTYPE can have at most {} alternatives", kMaxUnionAlternatives);
  }
  return type;
}

Type ParseChildren(Parser& in, TypeKind kind) {
  if (kind == TypeKind::kArray) return Type::Array(ParseType(in));
  if (kind == TypeKind::kMap) return ParseMapEntry(in);
  return kind == TypeKind::kStruct ? ParseFields(in) : ParseAlternatives(in);
}

}  // namespace

Type ParseType(Parser& in) {
  const Parser::Level level(in);
  Type type{.kind = ParseKind(in)};
  if (type.kind == TypeKind::kDecimal) return ParseDecimal(in);
  if (type.kind == TypeKind::kChar || type.kind == TypeKind::kVarchar) return ParseBoundedText(in, type.kind);
  if (type.IsPrimitive()) return type;
  in.Expect("<");
  type = ParseChildren(in, type.kind);
  in.Expect(">");
  return type;
}

std::optional<Type> FindCastFunction(std::string_view name) {
  const auto* found = std::ranges::find(kKinds, name, &NamedKind::name);
  if (found == std::end(kKinds)) return std::nullopt;
  if (found->kind == TypeKind::kDecimal) return Type::Decimal(kDefaultPrecision, 0);
  Type type{.kind = found->kind};
  if (!type.IsPrimitive() || type.kind == TypeKind::kChar || type.kind == TypeKind::kVarchar) return std::nullopt;
  return type;
}

}  // namespace forager::hiveql
