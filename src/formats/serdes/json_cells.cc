#include "formats/serdes/json_cells.h"

#include <algorithm>

#include "base/text.h"
#include "formats/encodings/map_keys.h"
#include "formats/encodings/text_primitives.h"
#include "types/vectors.h"

namespace forager::formats {

JsonCells::JsonCells(const Type& type, const TextOptions& text) : type_(type) {
  if (type.IsPrimitive()) decoder_ = MakePrimitiveDecoder(type, text);
  for (size_t i = 0; i < type.children.size(); ++i) {
    children_.emplace_back(type.children[i], text);
    child_by_name_.emplace(type.kind == TypeKind::kStruct ? type.field_names[i] : std::to_string(i), i);
  }
}

std::optional<size_t> JsonCells::FindChild(std::string_view name, size_t guess) {
  if (guess < type_.field_names.size() && type_.field_names[guess] == name) return guess;
  const auto found = child_by_name_.find(ToLower(name));
  return found == child_by_name_.end() ? std::nullopt : std::optional(found->second);
}

void JsonCells::Add(std::string_view cell) {
  cells_.push_back(cell);
  if (IsList()) return ends_.push_back(children_[0].Size());
  for (JsonCells& field : children_) {
    if (field.Size() < Size()) field.Add({});
  }
}

void JsonCells::Truncate(size_t size) {
  cells_.resize(std::min(size, Size()));
  if (IsList()) ends_.resize(Size());
  const size_t parts = !IsList() ? size : ends_.empty() ? 0 : ends_.back();
  for (JsonCells& child : children_) child.Truncate(parts);
}

void JsonCells::Decode(Vector& out, const OnBadCell& on_bad) {
  if (decoder_) return decoder_->Decode(cells_, out, on_bad);
  for (size_t i = 0; i < Size(); ++i) {
    if (IsAbsent(cells_[i]) || !cells_[i].empty()) SetNull(out, i);
    if (!cells_[i].empty()) on_bad(i, "is not " + WithArticle(type_));
  }
  IsList() ? DecodeList(out, on_bad) : DecodeFields(out, on_bad);
}

void JsonCells::DecodeList(Vector& out, const OnBadCell& on_bad) {
  for (size_t i = 0, start = 0; i < Size(); start = ends_[i++]) {
    Elements<duckdb::list_entry_t>(out)[i] = {start, ends_[i] - start};
  }
  GrowList(out, children_[0].Size());
  const OnBadCell on_bad_item = [&](size_t item, std::string problem) {
    on_bad(std::ranges::upper_bound(ends_, item) - ends_.begin(), std::move(problem));
  };
  if (type_.kind == TypeKind::kArray) return DecodeChild(0, ListItems(out), on_bad_item);
  DecodeChild(0, MapKeys(out), on_bad_item);
  DecodeChild(1, MapValues(out), on_bad_item);
  DropUnusableKeys(out, Size());
}

void JsonCells::DecodeFields(Vector& out, const OnBadCell& on_bad) {
  const bool is_union = type_.kind == TypeKind::kUnion;
  for (size_t i = 0; i < children_.size(); ++i) DecodeChild(i, Field(out, is_union ? i + 1 : i), on_bad);
  for (size_t row = 0; is_union && row < Size(); ++row) {
    const auto is_given = [&](const JsonCells& choice) { return !IsAbsent(choice.Cell(row)); };
    const auto given = std::ranges::count_if(children_, is_given);
    Elements<int8_t>(Field(out, 0))[row] =
        static_cast<int8_t>(std::ranges::find_if(children_, is_given) - children_.begin());
    if (given != 1) SetNull(out, row);
    if (given > 1) on_bad(row, "holds several alternatives of " + WithArticle(type_));
  }
}

void JsonCells::DecodeChild(size_t child, Vector& out, const OnBadCell& on_bad) {
  children_[child].Decode(out, [&](size_t i, std::string problem) {
    on_bad(i, ExplainBadPart(children_[child].Cell(i), std::move(problem)));
  });
}

}  // namespace forager::formats
