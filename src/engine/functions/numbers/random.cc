#include <map>
#include <mutex>
#include <random>

#include "engine/functions/each_row.h"
#include "engine/functions/numbers/operands.h"
#include "types/batch.h"

namespace forager::engine {
namespace {

constexpr double kStep = 0x1p-53;

// The linear congruential generator that java.util.Random specifies.
class JavaRandom {
 public:
  explicit JavaRandom(uint64_t seed) : state_(seed ^ kMultiplier) {}

  double Next() {
    const uint64_t high = Bits(26);
    return static_cast<double>(high << 27 | Bits(27)) * kStep;
  }

 private:
  static constexpr uint64_t kMultiplier = 0x5DEECE66D;
  static constexpr int kStateBits = 48;

  uint64_t Bits(int count) {
    state_ = (state_ * kMultiplier + 11) % (uint64_t{1} << kStateBits);
    return state_ >> (kStateBits - count);
  }

  uint64_t state_;
};

// Each split has a sequence of its own, so that the numbers do not depend on which thread comes first. That of the
// first split, and of rows with no origin, is Java's. As in Hive, the first row gives the seed.
class Sequences {
 public:
  void Draw(Vector& seeds, Vector& origins, size_t count, Vector& out) {
    const std::scoped_lock lock(mutex_);
    for (size_t row = 0; row < count; ++row) {
      const int64_t origin = IsNull(origins, row) ? 0 : Elements<int64_t>(origins)[row];
      const int64_t split = std::max<int64_t>(origin, 0) >> kPositionBits;
      auto sequence = by_split_.find(split);
      if (sequence == by_split_.end()) {
        const uint64_t seed = IsNull(seeds, row) ? 0 : Elements<uint64_t>(seeds)[row];
        sequence = by_split_.emplace(split, split == 0 ? seed : seed + std::mt19937_64(split)()).first;
      }
      Elements<double>(out)[row] = sequence->second.Next();
    }
  }

 private:
  std::mutex mutex_;
  std::map<int64_t, JavaRandom> by_split_;
};

void DrawAny(Vectors, size_t count, Vector& out) {
  thread_local std::mt19937_64 bits(std::random_device{}());
  for (size_t row = 0; row < count; ++row) Elements<double>(out)[row] = static_cast<double>(bits() >> 11) * kStep;
}

Scalar Random(Call& call) {
  if (call.arguments.empty()) return ApplyToEachRow(call.name, {TypeKind::kDouble}, {}, DrawAny);
  CheckInteger(call, 0);
  call.arguments.push_back(std::move(call.origin));
  return ApplyToEachRow(call.name, {TypeKind::kDouble}, AllAs(call, TypeKind::kBigInt),
                        [sequences = std::make_shared<Sequences>()](Vectors in, size_t count, Vector& out) {
                          sequences->Draw(in[0], in[1], count, out);
                        });
}

constexpr Function kFunctions[] = {
    {"rand", "[seed]", Random},
};

}  // namespace

std::span<const Function> RandomFunctions() { return kFunctions; }

}  // namespace forager::engine
