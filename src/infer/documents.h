// The columns that hold some documents without loss.
#pragma once

#include <memory>

#include "types/table.h"

namespace forager::infer {

class DocumentShapes {
 public:
  DocumentShapes();
  ~DocumentShapes();

  // Throws an Error if it is not BSON.
  void Add(std::string_view document);

  uint64_t Count() const;

  // Gives the table its columns, with a comment on those of mixed type, and the properties that they need.
  void Describe(Table& table) const;

  struct Shape;

 private:
  std::unique_ptr<Shape> root_;
};

}  // namespace forager::infer
