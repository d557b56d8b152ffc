#include "engine/functions/function.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "engine/functions/coercion.h"
#include "engine/functions/families.h"
#include "engine/functions/kernels.h"

namespace forager::engine {
namespace {

void CheckArgumentCount(const Function& function, size_t count) {
  const std::string_view parameters = function.parameters;
  const bool open_ended = parameters.ends_with("...");
  const size_t most = parameters.empty() ? 0 : std::ranges::count(parameters, ',') + (open_ended ? 0 : 1);
  const size_t least = most - std::ranges::count(parameters, '[');
  if (count >= least && (open_ended || count <= most)) return;
  const std::string wanted = open_ended      ? "at least " + Counted(least, "argument")
                             : least == most ? Counted(most, "argument")
                                             : fmt::format("{} to {}", least, Counted(most, "argument"));
  Fail("{0} takes {1}, not {2}: {0}({3})", function.name, wanted, count, parameters);
}

size_t CountNodes(const Scalar& scalar) {
  size_t count = 1;
  ForEachChild(scalar, [&](const Scalar& child) { count += CountNodes(child); });
  return count;
}

}  // namespace

Scalar Bind(Call call) {
  const Function& function = FindFunction(call.name);
  CheckArgumentCount(function, call.arguments.size());
  if (function.kind == Function::Kind::kWindow && !call.window) Fail("{} needs an OVER clause", call.name);
  if (function.kind == Function::Kind::kScalar && call.window) Fail("{} does not take an OVER clause", call.name);
  if (function.kind != Function::Kind::kAggregate && call.distinct) Fail("{} does not take DISTINCT", call.name);
  return function.bind(call);
}

Scalar Apply(std::string name, Type type, std::vector<Scalar> arguments, Kernel kernel) {
  if (type.IsPrimitive() && std::ranges::all_of(arguments, &Scalar::IsLiteral)) {
    std::vector<Vector> inputs;
    for (const Scalar& argument : arguments)
      StoreConstant(inputs.emplace_back(MemoryType(argument.type), 1), 0, argument.value);
    Vector result(MemoryType(type), 1);
    kernel(inputs, 1, result);
    return Literal(std::move(type), LoadConstant(result, 0));
  }
  return {.kind = Scalar::Kind::kKernel,
          .type = std::move(type),
          .name = std::move(name),
          .arguments = std::move(arguments),
          .kernel = std::make_shared<Kernel>(std::move(kernel))};
}

std::vector<Scalar> AsTexts(Call& call) {
  for (Scalar& argument : call.arguments) argument = AsText(std::move(argument));
  return std::move(call.arguments);
}

std::string ConstantText(const Call& call, size_t index) {
  const Scalar& argument = call.arguments[index];
  if (!argument.type.IsText() || !argument.value)
    Fail("argument {} of {} must be text in quotes", index + 1, call.name);
  return std::get<std::string>(*argument.value);
}

Scalar ApplyToFirst(Call& call, Type type, Kernel kernel) {
  const size_t others = call.arguments.size() - 1;
  Scalar result = Apply(call.name, std::move(type), std::move(call.arguments), std::move(kernel));
  if (!result.IsLiteral()) result.constant_arguments = others;
  return result;
}

Scalar Repeat(const Scalar& scalar, size_t times) {
  constexpr size_t kMostNodes = 200'000;
  if (CountNodes(scalar) * times > kMostNodes) {
    Fail("this expression grows past {} terms; compute its inner parts in a subquery", WithCommas(kMostNodes));
  }
  return scalar;
}

}  // namespace forager::engine
