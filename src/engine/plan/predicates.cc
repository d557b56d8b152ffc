// Turns a scan's conditions into a Predicate. What does not fit becomes true, which only asks for more rows.
#include <algorithm>
#include <cmath>
#include <map>

#include "engine/plan/pushdown.h"

namespace forager::engine {
namespace {

using Kind = Predicate::Kind;

class PredicateBuilder {
 public:
  explicit PredicateBuilder(const Step& scan) {
    for (size_t i = 0; i < scan.outputs.size(); ++i) table_columns_[scan.outputs[i].id] = scan.table_columns[i];
  }

  Predicate Build(const Scalar& condition) const {
    const std::vector<Scalar>& arguments = condition.arguments;
    const std::string& name = condition.name;
    if (condition.IsLiteral()) return {.kind = condition.value == Constant(Int128{1}) ? Kind::kAnd : Kind::kOr};
    if (condition.kind == Scalar::Kind::kColumn)
      return Compare(Kind::kEqual, condition, Literal(condition.type, Int128{1}));
    if (name == "and" || name == "or") {
      return Combine(name == "and" ? Kind::kAnd : Kind::kOr, arguments,
                     [&](const Scalar& part) { return Build(part); });
    }
    if (name == "in") {
      const auto equals = [&](const Scalar& item) { return Compare(Kind::kEqual, arguments[0], item); };
      return Combine(Kind::kOr, std::span(arguments).subspan(1), equals);
    }
    if (name == "between") {
      const auto bound = [&](const Scalar& end) {
        return Compare(&end == &arguments[1] ? Kind::kGreaterOrEqual : Kind::kLessOrEqual, arguments[0], end);
      };
      return Combine(Kind::kAnd, std::span(arguments).subspan(1), bound);
    }
    if (name == "isnull" || name == "isnotnull") {
      return On(arguments[0], name == "isnull" ? Kind::kIsNull : Kind::kIsNotNull).value_or(Predicate());
    }
    return name == "like" ? Like(arguments[0], arguments[1]) : Comparison(condition);
  }

 private:
  template <typename BuildPart>
  static Predicate Combine(Kind kind, std::span<const Scalar> parts, BuildPart build) {
    Predicate all = {.kind = kind};
    for (const Scalar& part : parts) {
      Predicate operand = build(part);
      if (kind == Kind::kOr && operand.IsTrue()) return {};
      if (operand.kind != kind) {
        all.operands.push_back(std::move(operand));
      } else {
        std::ranges::move(operand.operands, std::back_inserter(all.operands));
      }
    }
    return all.operands.size() == 1 ? std::move(all.operands[0]) : std::move(all);
  }

  // A test of `subject`, if that is a column or a field of one.
  std::optional<Predicate> On(const Scalar& subject, Kind kind) const {
    if (subject.kind == Scalar::Kind::kColumn)
      return Predicate{.kind = kind, .column = table_columns_.at(subject.column)};
    if (!subject.name.starts_with('.') || subject.arguments[0].type.kind != TypeKind::kStruct) return std::nullopt;
    std::optional<Predicate> test = On(subject.arguments[0], kind);
    const std::vector<std::string>& names = subject.arguments[0].type.field_names;
    if (test) test->fields.push_back(std::ranges::find(names, subject.name.substr(1)) - names.begin());
    return test;
  }

  Predicate Compare(Kind kind, const Scalar& subject, const Scalar& literal) const {
    if (literal.IsNull()) return {.kind = Kind::kOr};
    std::optional<Predicate> test = On(subject, kind);
    if (!test || !literal.IsLiteral()) return {};
    if (const auto* number = std::get_if<double>(&*literal.value); number != nullptr && std::isnan(*number)) return {};
    test->value = *literal.value;
    return std::move(*test);
  }

  Predicate Comparison(const Scalar& condition) const {
    static const std::map<std::string_view, std::pair<Kind, Kind>> kForwardAndMirrored = {
        {"=", {Kind::kEqual, Kind::kEqual}},
        {"<", {Kind::kLess, Kind::kGreater}},
        {"<=", {Kind::kLessOrEqual, Kind::kGreaterOrEqual}},
        {">", {Kind::kGreater, Kind::kLess}},
        {">=", {Kind::kGreaterOrEqual, Kind::kLessOrEqual}},
    };
    const auto kinds = kForwardAndMirrored.find(condition.name);
    if (kinds == kForwardAndMirrored.end()) return {};
    const Scalar& left = condition.arguments[0];
    const Scalar& right = condition.arguments[1];
    return left.IsLiteral() ? Compare(kinds->second.second, right, left) : Compare(kinds->second.first, left, right);
  }

  Predicate Like(const Scalar& subject, const Scalar& pattern) const {
    if (!pattern.value || subject.type.kind == TypeKind::kChar) return {};
    const auto& text = std::get<std::string>(*pattern.value);
    std::string prefix;
    size_t i = 0;
    for (; i < text.size() && text[i] != '%' && text[i] != '_'; ++i) {
      if (text[i] == '\\' && i + 1 < text.size() && (text[i + 1] == '%' || text[i + 1] == '_')) ++i;
      prefix += text[i];
    }
    if (prefix.empty()) return {};
    return Compare(i == text.size() ? Kind::kEqual : Kind::kStartsWith, subject, Literal(subject.type, prefix));
  }

  std::map<ColumnId, size_t> table_columns_;
};

}  // namespace

Predicate ToPredicate(const Step& scan) {
  return scan.conditions.empty() ? Predicate() : PredicateBuilder(scan).Build(Conjunction(scan.conditions));
}

}  // namespace forager::engine
