// The functions that need OVER: DuckDB's, with Hive's types.
#include "base/error.h"
#include "engine/functions/aggregates/common.h"
#include "engine/functions/coercion.h"

namespace forager::engine {
namespace {

// Hive takes any arguments, and ignores them.
template <TypeKind kResult>
Scalar Ranking(Call& call) {
  call.arguments.clear();
  return Native(call.name, {kResult}, call);
}

Scalar Tile(Call& call) {
  ConstantCount(call, 0, 1);
  return Native(call.name, {TypeKind::kInt}, call);
}

Scalar Shift(Call& call) {
  if (call.arguments.size() > 1) ConstantCount(call, 1, 0);
  if (call.arguments.size() > 2) call.arguments[2] = Cast(std::move(call.arguments[2]), call.arguments[0].type);
  return Native(call.name, call.arguments[0].type, call);
}

Scalar EndOfFrame(Call& call) {
  if (call.arguments.size() > 1) {
    const Scalar& flag = call.arguments[1];
    if (flag.type.kind != TypeKind::kBoolean || !flag.value) Fail("argument 2 of {} must be TRUE or FALSE", call.name);
    auto window = std::make_shared<WindowSpec>(*call.window);
    window->skips_nulls = std::get<Int128>(*flag.value) != 0;
    call.window = std::move(window);
    call.arguments.pop_back();
  }
  return Native(call.name, call.arguments[0].type, call);
}

constexpr Function::Kind kWindow = Function::Kind::kWindow;

constexpr Function kFunctions[] = {
    {"row_number", "[ignored], ...", Ranking<TypeKind::kInt>, kWindow},
    {"rank", "[ignored], ...", Ranking<TypeKind::kInt>, kWindow},
    {"dense_rank", "[ignored], ...", Ranking<TypeKind::kInt>, kWindow},
    {"percent_rank", "[ignored], ...", Ranking<TypeKind::kDouble>, kWindow},
    {"cume_dist", "[ignored], ...", Ranking<TypeKind::kDouble>, kWindow},
    {"ntile", "tiles", Tile, kWindow},
    {"lag", "x, [rows], [default]", Shift, kWindow},
    {"lead", "x, [rows], [default]", Shift, kWindow},
    {"first_value", "x, [skip_nulls]", EndOfFrame, kWindow},
    {"last_value", "x, [skip_nulls]", EndOfFrame, kWindow},
};

}  // namespace

std::span<const Function> WindowFunctions() { return kFunctions; }

}  // namespace forager::engine
