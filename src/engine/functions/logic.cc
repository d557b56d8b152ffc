// Comparisons, AND, OR, NOT and the conditional functions. DuckDB computes most, once the types agree.
#include <unordered_set>

#include "engine/functions/coercion.h"
#include "engine/functions/function.h"
#include "engine/functions/kernels.h"

namespace forager::engine {
namespace {

const Type kBoolean = {TypeKind::kBoolean};

Scalar Test(Call& call) { return Operator(call.name, kBoolean, std::move(call.arguments)); }

Scalar Comparison(Call& call) {
  UnifyForComparison(call.arguments);
  return Test(call);
}

Scalar Connective(Call& call) {
  for (Scalar& argument : call.arguments) argument = AsCondition(std::move(argument));
  return Test(call);
}

template <typename Key, typename Load>
Kernel LookUp(std::shared_ptr<const std::vector<Scalar>> items, Load load) {
  struct Hash {
    size_t operator()(Int128 value) const { return static_cast<size_t>(value ^ (value >> 64)); }
    size_t operator()(double value) const { return std::hash<double>()(value); }
    size_t operator()(std::string_view value) const { return std::hash<std::string_view>()(value); }
  };
  using Stored = std::conditional_t<std::is_same_v<Key, std::string_view>, std::string, Key>;
  std::unordered_set<Key, Hash> keys;
  for (const Scalar& item : *items) {
    if (item.value) keys.insert(std::get<Stored>(*item.value));
  }
  const bool has_null = std::ranges::any_of(*items, &Scalar::IsNull);
  // The keys point into the items.
  return RowByRow(
      [items = std::move(items), keys = std::move(keys), has_null, load](Vectors in, size_t row, Vector& out) {
        const bool found = keys.contains(load(in[0], row));
        Elements<bool>(out)[row] = found;
        if (!found && has_null) SetNull(out, row);
      });
}

Scalar InLiterals(Call& call) {
  const auto items = std::make_shared<const std::vector<Scalar>>(call.arguments.begin() + 1, call.arguments.end());
  const Type& type = call.arguments[0].type;
  Kernel kernel = type.IsFloating()                                 ? LookUp<double>(items, LoadFloating)
                  : type.IsText() || type.kind == TypeKind::kBinary ? LookUp<std::string_view>(items, BytesAt)
                                                                    : LookUp<Int128>(items, LoadInteger);
  Scalar test = Apply("in", kBoolean, std::move(call.arguments), std::move(kernel));
  if (!test.IsLiteral()) test.constant_arguments = items->size();
  return test;
}

Scalar In(Call& call) {
  UnifyForComparison(call.arguments);
  const std::span<Scalar> items = std::span(call.arguments).subspan(1);
  if (call.arguments[0].type.IsPrimitive() && std::ranges::all_of(items, &Scalar::IsLiteral)) return InLiterals(call);
  const Scalar subject = Repeat(call.arguments[0], items.size());
  std::vector<Scalar> tests;
  for (Scalar& item : items) tests.push_back(Operator("=", kBoolean, Arguments(subject, std::move(item))));
  return tests.size() == 1 ? std::move(tests[0]) : Operator("or", kBoolean, std::move(tests));
}

Scalar When(Call& call) {
  std::vector<Scalar>& arguments = call.arguments;
  if (arguments.size() % 2 == 0) arguments.push_back(Literal({}, std::nullopt));
  std::vector<Scalar*> results;
  for (size_t i = 0; i + 1 < arguments.size(); i += 2) {
    arguments[i] = AsCondition(std::move(arguments[i]));
    results.push_back(&arguments[i + 1]);
  }
  results.push_back(&arguments.back());
  Type type = Unify(results);
  return Operator("when", std::move(type), std::move(arguments));
}

Scalar Case(Call& call) {
  const Scalar subject = Repeat(call.arguments[0], call.arguments.size() / 2);
  call.arguments.erase(call.arguments.begin());
  for (size_t i = 0; i + 1 < call.arguments.size(); i += 2) {
    call.arguments[i] = Bind({"=", Arguments(subject, std::move(call.arguments[i]))});
  }
  return When(call);
}

Scalar Coalesce(Call& call) {
  std::vector<Scalar*> values;
  for (Scalar& argument : call.arguments) values.push_back(&argument);
  Type type = Unify(values);
  return Operator("coalesce", std::move(type), std::move(call.arguments));
}

constexpr Function kFunctions[] = {
    {"=", "x, y", Comparison},
    {"<>", "x, y", Comparison},
    {"<", "x, y", Comparison},
    {"<=", "x, y", Comparison},
    {">", "x, y", Comparison},
    {">=", "x, y", Comparison},
    {"<=>", "x, y", Comparison},
    {"between", "x, y, z", Comparison},
    {"in", "x, y, [next], ...", In},
    {"isnull", "x", Test},
    {"isnotnull", "x", Test},
    {"and", "x, y, [next], ...", Connective},
    {"or", "x, y, [next], ...", Connective},
    {"not", "x", Connective},
    {"when", "x, y, [next], ...", When},
    {"case", "x, y, z, [next], ...", Case},
    {"if", "x, y, z", When},
    {"coalesce", "x, [next], ...", Coalesce},
    {"nvl", "x, y", Coalesce},
};

}  // namespace

std::span<const Function> LogicFunctions() { return kFunctions; }

}  // namespace forager::engine
