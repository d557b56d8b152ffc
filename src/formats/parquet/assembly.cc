#include "formats/parquet/assembly.h"

#include "formats/columnar/elements.h"

namespace forager::formats {
namespace {

// A part has an element for each item of the nearest list above it, or else for each row. `slot` has the levels of
// those items. Any leaf below the part tells where its elements start.
class Elementwise {
 public:
  Elementwise(const LeafReader& leaf, Levels slot, size_t count)
      : definitions_(leaf.Definitions()), repetitions_(leaf.Repetitions()), slot_(slot), count_(count) {}

  // Calls `visit` for each entry within an element, with that element's index and the entry's levels.
  template <typename Visit>
  void ForEachEntry(Visit&& visit) const {
    size_t started = 0;
    for (size_t i = 0; i < definitions_.size(); ++i) {
      const Levels entry{definitions_[i], repetitions_.empty() ? int16_t{0} : repetitions_[i]};
      if (entry.definition < slot_.definition) continue;
      if (entry.repetition <= slot_.repetition) ++started;
      if (started == 0 || started > count_) FailUneven();
      visit(started - 1, entry);
    }
    if (!definitions_.empty() && started != count_) FailUneven();
  }

 private:
  [[noreturn]] static void FailUneven() { Fail("the parts of a nested column differ in length"); }

  std::span<const int16_t> definitions_;
  std::span<const int16_t> repetitions_;
  Levels slot_;
  size_t count_;
};

// Returns the number of items.
size_t ReadEntries(const Elementwise& elements, Levels items, size_t count, Vector& out) {
  auto* entries = Elements<duckdb::list_entry_t>(out);
  std::fill_n(entries, count, duckdb::list_entry_t(0, 0));
  elements.ForEachEntry([&](size_t index, Levels entry) {
    if (entry.definition >= items.definition && entry.repetition <= items.repetition) ++entries[index].length;
  });
  size_t total = 0;
  for (size_t i = 0; i < count; ++i) entries[i].offset = std::exchange(total, total + entries[i].length);
  GrowList(out, total);
  return total;
}

void Assemble(const Type& type, const ParquetPart& part, Levels slot, LeafReaders& leaves, size_t count, Vector& out) {
  LeafReader& leaf = leaves.at(part.first_leaf);
  const Elementwise elements(leaf, slot, count);
  elements.ForEachEntry([&](size_t index, Levels entry) {
    if (entry.definition < part.levels.definition) SetNull(out, index);
  });
  if (type.IsPrimitive()) return leaf.Fill(type, count, out);

  if (type.kind != TypeKind::kStruct) {
    slot = ItemLevels(part.levels);
    count = ReadEntries(elements, slot, count, out);
  }
  for (size_t i = 0; i < type.children.size(); ++i) {
    Assemble(type.children[i], part.children[i], slot, leaves, count, Part(out, type, i));
  }
}

}  // namespace

void AssembleColumn(const Type& type, const ParquetPart& part, LeafReaders& leaves, size_t count, Vector& out) {
  for (int leaf = part.first_leaf; leaf < part.end_leaf; ++leaf) leaves.at(leaf).Advance(count);
  Assemble(type, part, {}, leaves, count, out);
}

}  // namespace forager::formats
