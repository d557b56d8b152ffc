// Rows to documents.
#pragma once

#include <memory>
#include <string>

#include "formats/bson/layout.h"

namespace duckdb {
class DataChunk;
}

namespace forager::formats::bson {

// For one thread.
class Encoder {
 public:
  // The layout outlives the encoder. Throws an Error if two columns would write one field.
  explicit Encoder(const Layout& layout);
  ~Encoder();

  // Takes a batch, for the calls below.
  void Bind(duckdb::DataChunk& rows);

  // Appends one document, with `_id` first, or without it if that is NULL. Throws RefusedRow.
  void AppendDocument(size_t row, std::string& out);

  // Appends the value of an update that sets the row's fields, but for `_id`, and leaves all others, at any depth.
  // Returns its tag: a document, or an array for a pipeline. Throws RefusedRow.
  // With `gives_id`, a document that it inserts gets the row's `_id`.
  Tag AppendUpdate(size_t row, bool gives_id, std::string& out);

  // The documents that an update reaches into. Where one is an array, it would change every item.
  std::vector<std::string> NestedPaths() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace forager::formats::bson
