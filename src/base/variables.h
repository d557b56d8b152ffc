// ${name} in scripts and in settings files.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace forager {

struct Expansion {
  // The bytes from `begin` to `end` of the text stand for those from `source_begin` to `source_end`.
  struct Replacement {
    size_t begin;
    size_t end;
    size_t source_begin;
    size_t source_end;
  };

  // Where a byte of the text came from. Every byte of a value comes from the $ of its variable.
  size_t SourceOffset(size_t offset) const;

  std::string text;
  std::vector<Replacement> replacements;  // in order
  std::vector<std::string> unset;         // the names that have no value, which stay as they were written
};

using FindVariable = std::function<std::optional<std::string>(const std::string& name)>;

// Names and values may hold variables themselves. Throws an Error for one that leads back to itself.
Expansion ExpandVariables(std::string_view source, const FindVariable& find);

std::optional<std::string> FindEnvironmentVariable(const std::string& name);

// What Java would give for the few system properties that settings files use, such as user.name.
std::optional<std::string> FindSystemProperty(std::string_view name);

}  // namespace forager
