#include "engine/functions/aggregates/common.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/functions/coercion.h"
#include "engine/functions/kernels.h"

namespace forager::engine {
namespace {

// One element, unless the value depends on a row.
std::optional<Vector> Evaluate(const Scalar& scalar) {
  if (!scalar.IsLiteral() && (!scalar.kernel || scalar.reports)) return std::nullopt;
  std::vector<Vector> arguments;
  for (const Scalar& argument :
       std::span(scalar.arguments).first(scalar.arguments.size() - scalar.constant_arguments)) {
    std::optional<Vector> value = Evaluate(argument);
    if (!value) return std::nullopt;
    arguments.push_back(std::move(*value));
  }
  Vector result(MemoryType(scalar.type), 1);
  scalar.IsLiteral() ? StoreConstant(result, 0, scalar.value) : (*scalar.kernel)(arguments, 1, result);
  // The result's strings may point into the arguments.
  Vector copy(result.GetType(), 1);
  Gather(result, std::array<size_t, 1>{0}, copy);
  return copy;
}

}  // namespace

Scalar Native(std::string name, Type type, const Call& call) {
  return {.kind = call.window ? Scalar::Kind::kWindow : Scalar::Kind::kAggregate,
          .type = std::move(type),
          .name = std::move(name),
          .arguments = call.arguments,
          .distinct = call.distinct,
          .window = call.window};
}

Scalar Accumulated(Type type, const Call& call, size_t given, Aggregator aggregator) {
  Scalar aggregate = Native(call.name, std::move(type), call);
  aggregate.constant_arguments = call.arguments.size() - given;
  aggregate.aggregator = std::make_shared<const Aggregator>(std::move(aggregator));
  return aggregate;
}

Scalar AsMeasure(const Call& call, size_t index) {
  const Type& type = call.arguments[index].type;
  if (!type.IsNumeric() && !type.IsText() && type.kind != TypeKind::kVoid && type.kind != TypeKind::kTimestamp)
    Fail("{} takes numbers, not {}", call.name, ToUpper(type.Name()));
  return Cast(call.arguments[index], {TypeKind::kDouble});
}

int32_t ConstantCount(const Call& call, size_t index, int least) {
  const Scalar& count = call.arguments[index];
  const Int128 number = count.type.IsInteger() && count.value ? std::get<Int128>(*count.value) : least - 1;
  if (number < least || number > INT32_MAX)
    Fail("argument {} of {} must be a constant INT of at least {}", index + 1, call.name, least);
  return static_cast<int32_t>(number);
}

std::vector<std::optional<Constant>> ConstantItems(const Call& call, size_t index, const Type& item) {
  const Scalar& argument = call.arguments[index];
  std::optional<Vector> list = Evaluate(
      Cast(argument.type.kind == TypeKind::kArray ? argument : Bind({"array", {argument}}), Type::Array(item)));
  if (!list || IsNull(*list, 0)) Fail("argument {} of {} must be a constant", index + 1, call.name);
  std::vector<std::optional<Constant>> items;
  for (size_t i = 0; i < ListAt(*list, 0).length; ++i)
    items.push_back(LoadConstant(ListItems(*list), ListAt(*list, 0).offset + i));
  return items;
}

}  // namespace forager::engine
