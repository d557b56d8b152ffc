// The rows of a transactional table's files, without those that were deleted or never committed.
#pragma once

#include <functional>
#include <memory>

#include "connectors/files/transactional/contents.h"
#include "formats/file_format.h"

namespace forager::connectors::files::transactional {

// Takes the reader that a file's format gives. It is thread-safe, and outlives the readers that it makes.
using WrapReader = std::function<std::unique_ptr<formats::FileReader>(io::FileSystem& files, const std::string& path,
                                                                      std::unique_ptr<formats::FileReader> whole)>;

// For the files in `contents.rows`, which are ORC's unless the table is insert-only.
WrapReader LiveRowsOf(const Context& context, Contents contents, std::shared_ptr<const Committed> committed);

}  // namespace forager::connectors::files::transactional
