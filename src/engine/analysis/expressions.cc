#include "engine/analysis/expressions.h"

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "engine/analysis/literals.h"
#include "engine/functions/coercion.h"
#include "engine/functions/conversions.h"
#include "engine/functions/function.h"
#include "types/scalars.h"

namespace forager::engine {
namespace {

using hiveql::Expression;

}  // namespace

Scope::Scope(const Circumstances* circumstances, std::span<const NamedColumn> columns, Reporter reporter, Scalar origin)
    : circumstances_(circumstances), reporter_(std::move(reporter)), origin_(std::move(origin)) {
  for (const NamedColumn& column : columns) columns_.emplace(column.name, column);
}

void Scope::AddAlias(const std::string& name, Scalar value, bool hides_columns) {
  if (hides_columns || !columns_.contains(name)) aliases_.emplace(name, std::move(value));
}

Scalar Scope::Analyze(const Expression& expression) const {
  return At(expression.position, [&] {
    switch (expression.kind) {
      case Expression::Kind::kNull:
        return Literal({}, std::nullopt);
      case Expression::Kind::kBoolean:
        return Literal({TypeKind::kBoolean}, Int128{expression.text == "true" ? 1 : 0});
      case Expression::Kind::kNumber:
        return NumberLiteral(expression.text);
      case Expression::Kind::kString:
        return Literal({TypeKind::kString}, expression.text);
      case Expression::Kind::kName:
        return Name(expression.text);
      case Expression::Kind::kField:
        return Field(expression);
      case Expression::Kind::kSubscript:
        return BindSubscript(Analyze(expression.arguments[0]), Analyze(expression.arguments[1]));
      case Expression::Kind::kCast:
        return Cast(Analyze(expression.arguments[0]), expression.type);
      case Expression::Kind::kCall:
        return FunctionCall(expression);
      case Expression::Kind::kSubquery:
      case Expression::Kind::kStar:
        break;
    }
    Fail("* stands only alone in a select list, or in count(*)");
  });
}

Scalar Scope::AnalyzeRowWise(const Expression& expression, std::string_view clause) const {
  Scalar scalar = Analyze(expression);
  if (Contains(scalar, Scalar::Kind::kAggregate) || Contains(scalar, Scalar::Kind::kWindow)) {
    hiveql::FailAt(expression.position, "{} cannot hold an aggregate or window function; compute it in a subquery",
                   clause);
  }
  return scalar;
}

std::optional<Scalar> Scope::Find(const std::string& qualifier, const std::string& name) const {
  const NamedColumn* found = nullptr;
  for (auto [entry, end] = columns_.equal_range(name); entry != end; ++entry) {
    const NamedColumn& column = entry->second;
    if (!qualifier.empty() && column.qualifier != qualifier) continue;
    if (found != nullptr && found->id != column.id)
      Fail("more than one column is called {}; give its table, or an alias", name);
    found = &column;
  }
  return found != nullptr ? std::optional(found->Ref()) : std::nullopt;
}

bool Scope::HasTable(const std::string& qualifier) const {
  return std::ranges::any_of(columns_, [&](const auto& entry) { return entry.second.qualifier == qualifier; });
}

void Scope::FailUnknown(const std::string& qualifier, const std::string& name) const {
  std::vector<std::string> names;
  for (const auto& [known, column] : columns_) {
    if (qualifier.empty() || column.qualifier == qualifier) names.push_back(known);
  }
  Fail("there is no column {}{}{}", name, qualifier.empty() ? "" : " in " + qualifier, DidYouMean(name, names));
}

Scalar Scope::Name(const std::string& name) const {
  if (const auto alias = aliases_.find(name); alias != aliases_.end()) return Repeat(alias->second);
  std::optional<Scalar> column = Find("", name);
  if (!column) FailUnknown("", name);
  return std::move(*column);
}

Scalar Scope::Field(const Expression& expression) const {
  const Expression& owner = expression.arguments[0];
  if (owner.kind == Expression::Kind::kName) {
    if (std::optional<Scalar> column = Find(owner.text, expression.text)) return std::move(*column);
    if (!columns_.contains(owner.text) && HasTable(owner.text)) FailUnknown(owner.text, expression.text);
  }
  return BindField(Analyze(owner), expression.text);
}

Scalar Scope::FunctionCall(const Expression& expression) const {
  if (expression.text == "sample") Fail("sample() must be the only item of its select list");
  if (expression.text == "exact") return Exact(expression);
  Call call = {.name = expression.text, .distinct = expression.distinct, .circumstances = circumstances_};
  for (const Expression& argument : expression.arguments) call.arguments.push_back(Analyze(argument));
  if (expression.window) call.window = Window(*expression.window);
  return Bind(std::move(call));
}

// exact(CAST(...) or function(input, ...) [, 'column' [, 'problem']])
Scalar Scope::Exact(const Expression& expression) const {
  const std::span<const Expression> arguments = expression.arguments;
  const auto is_text = [](const Expression& argument) { return argument.kind == Expression::Kind::kString; };
  if (arguments.empty() || arguments.size() > 3 || arguments[0].arguments.empty() ||
      !std::ranges::all_of(arguments.subspan(1), is_text)) {
    Fail("exact takes a CAST or a call, and then perhaps a name and a reason in quotes");
  }
  if (!reporter_) Fail("exact stands only in a select list or in WHERE");
  const Expression& inner = arguments[0];
  Scalar input = AnalyzeRowWise(inner.arguments[0], "exact");
  OnBadValue on_bad = reporter_(arguments.size() > 1 ? arguments[1].text : ToText(input));
  if (inner.kind == Expression::Kind::kCast && CanConvert(input.type, inner.type)) {
    return ExactCast(std::move(input), inner.type, origin_, std::move(on_bad));
  }
  const std::string problem = arguments.size() > 2 ? arguments[2].text : "is not a value that " + inner.text + " takes";
  if (inner.kind != Expression::Kind::kCall) return Analyze(inner);
  Call call = {.name = inner.text, .arguments = Arguments(Repeat(input)), .circumstances = circumstances_};
  for (const Expression& argument : std::span(inner.arguments).subspan(1))
    call.arguments.push_back(AnalyzeRowWise(argument, "exact"));
  return ExactResult(Bind(std::move(call)), std::move(input), origin_, problem, std::move(on_bad));
}

std::shared_ptr<const WindowSpec> Scope::Window(const hiveql::Window& window) const {
  auto spec = std::make_shared<WindowSpec>();
  for (const Expression& key : window.partition_by) spec->partition_by.push_back(Analyze(key));
  for (const hiveql::SortKey& key : window.order_by)
    spec->order_by.push_back({Analyze(key.expression), key.descending, key.nulls_first});
  if (!window.frame) return spec;
  spec->frame = {window.frame->rows, window.frame->start, window.frame->end};
  const bool by_value = !spec->frame.rows && (spec->frame.start.value_or(0) != 0 || spec->frame.end.value_or(0) != 0);
  if (by_value && (spec->order_by.size() != 1 || !spec->order_by[0].value.type.IsNumeric())) {
    Fail("RANGE with a distance needs ORDER BY of one number");
  }
  return spec;
}

}  // namespace forager::engine
