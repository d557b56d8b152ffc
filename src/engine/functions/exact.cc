#include "engine/functions/exact.h"

#include "engine/functions/conversions.h"
#include "engine/functions/function.h"
#include "engine/functions/kernels.h"
#include "formats/encodings/printed.h"

namespace forager::engine {
namespace {

std::optional<int64_t> OriginAt(Vector& origins, size_t row) {
  return IsNull(origins, row) ? std::nullopt : std::optional(Elements<int64_t>(origins)[row]);
}

Scalar Reporting(Scalar scalar) {
  scalar.reports = true;
  return scalar;
}

}  // namespace

Scalar ExactCast(Scalar value, const Type& type, Scalar origin, OnBadValue on_bad) {
  if (value.type == type) return value;
  if (value.IsNull()) return Literal(type, std::nullopt);
  Kernel kernel = [on_bad = std::move(on_bad), from = value.type, type](Vectors in, size_t count, Vector& out) {
    Convert(in[0], from, count, out, type, [&](size_t row, std::string found, std::string problem) {
      on_bad(OriginAt(in[1], row), {.found = std::move(found), .problem = std::move(problem)});
    });
  };
  return Reporting(Apply("cast", type, Arguments(std::move(value), std::move(origin)), std::move(kernel)));
}

Scalar ExactResult(Scalar result, Scalar input, Scalar origin, std::string problem, OnBadValue on_bad) {
  Kernel kernel = [on_bad = std::move(on_bad), problem = std::move(problem), type = input.type](
                      Vectors in, size_t count, Vector& out) {
    for (size_t row = 0; row < count; ++row) {
      if (!IsNull(in[0], row) || IsNull(in[1], row)) continue;
      std::string found;
      formats::AppendPrinted(found, in[1], row, type);
      if (!found.empty()) on_bad(OriginAt(in[2], row), {.found = std::move(found), .problem = problem});
    }
    out.Reference(in[0]);
  };
  Type type = result.type;
  return Reporting(Apply("exact", std::move(type), Arguments(std::move(result), std::move(input), std::move(origin)),
                         std::move(kernel)));
}

}  // namespace forager::engine
