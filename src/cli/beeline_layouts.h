// Results as Hive 3.1's beeline prints them.
#pragma once

#include <memory>
#include <span>

#include "cli/beeline_style.h"
#include "cli/layout.h"

namespace forager::cli {

std::unique_ptr<Layout> MakeBeelineLayout(const BeelineStyle& style, std::span<const Column> columns);

// With \r and \n written out.
std::string EscapeLineEnds(std::string_view value);

}  // namespace forager::cli
