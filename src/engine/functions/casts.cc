// The names under which Hive also offers CAST.
#include "engine/functions/coercion.h"
#include "engine/functions/function.h"

namespace forager::engine {
namespace {

template <TypeKind kKind>
Scalar To(Call& call) {
  return Cast(std::move(call.arguments[0]), {kKind});
}

constexpr Function kFunctions[] = {
    {"udftoboolean", "value", To<TypeKind::kBoolean>}, {"udftobyte", "value", To<TypeKind::kTinyInt>},
    {"udftoshort", "value", To<TypeKind::kSmallInt>},  {"udftointeger", "value", To<TypeKind::kInt>},
    {"udftolong", "value", To<TypeKind::kBigInt>},     {"udftofloat", "value", To<TypeKind::kFloat>},
    {"udftodouble", "value", To<TypeKind::kDouble>},   {"udftostring", "value", To<TypeKind::kString>},
};

}  // namespace

std::span<const Function> CastFunctions() { return kFunctions; }

}  // namespace forager::engine
