// Documents to column batches, in one pass that skips the fields that are not wanted.
#pragma once

#include <memory>
#include <span>

#include "formats/bson/key_tree.h"
#include "types/batch.h"

namespace forager::formats::bson {

// Names the document of a batch that is not BSON.
struct MalformedRow : Error {
  MalformedRow(size_t row, const std::string& message) : Error(message), row(row) {}

  size_t row;
};

// For one thread.
class Decoder {
 public:
  // `columns` are among the layout's. The layout and the sightings outlive the decoder, which adds to them at its end.
  Decoder(const Layout& layout, std::span<const size_t> columns, Sightings& sightings);
  ~Decoder();

  // Fills the batch's columns and bad values with a row for each document, whose size must be the one it states.
  // Strings point into the documents. Throws MalformedRow.
  void Decode(std::span<const std::string_view> documents, Batch& batch);

  // Only notes which fields the document has at its top.
  void Survey(std::string_view document);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace forager::formats::bson
