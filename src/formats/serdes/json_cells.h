#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/encodings/hive_text.h"

namespace forager::formats {

// The values of one type in a batch of JSON records. They are gathered a record at a time, as the text of their
// scalars, and then decoded a column at a time.
class JsonCells {
 public:
  JsonCells(const Type& type, const TextOptions& text);

  TypeKind Kind() const { return type_.kind; }
  bool TakesAnyJson() const { return type_.IsText(); }
  size_t Size() const { return cells_.size(); }
  std::string_view Cell(size_t index) const { return cells_[index]; }
  JsonCells& Child(size_t index) { return children_[index]; }

  // The field, or the alternative by its tag, that a member's name stands for. `guess` is tried first.
  std::optional<size_t> FindChild(std::string_view name, size_t guess);

  // Adds a primitive value by its text, NULL if that is absent, or else JSON that does not fit the type.
  void Add(std::string_view cell);

  // Adds a nested value of what has been added to the children since the last.
  void AddNested() { Add(""); }

  // Drops the values from `size` on, with all parts of them and of an unfinished one.
  void Truncate(size_t size);

  void Decode(duckdb::Vector& out, const OnBadCell& on_bad);

 private:
  bool IsList() const { return type_.kind == TypeKind::kArray || type_.kind == TypeKind::kMap; }
  void DecodeList(duckdb::Vector& out, const OnBadCell& on_bad);
  void DecodeFields(duckdb::Vector& out, const OnBadCell& on_bad);
  void DecodeChild(size_t child, duckdb::Vector& out, const OnBadCell& on_bad);

  Type type_;
  std::unique_ptr<Decoder> decoder_;
  std::vector<std::string_view> cells_;  // empty, and not absent, for a nested value that fits
  std::vector<size_t> ends_;             // of each list's items
  std::vector<JsonCells> children_;
  std::unordered_map<std::string, size_t> child_by_name_;
};

}  // namespace forager::formats
