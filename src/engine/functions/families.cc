#include "engine/functions/families.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace forager::engine {

// Logic
std::span<const Function> LogicFunctions();

// Numbers
std::span<const Function> ArithmeticFunctions();

// Text
std::span<const Function> StringFunctions();
std::span<const Function> RegexFunctions();
std::span<const Function> EncodingFunctions();
std::span<const Function> HashFunctions();

// Dates
std::span<const Function> DatePartFunctions();
std::span<const Function> DateStepFunctions();
std::span<const Function> DateFloorFunctions();
std::span<const Function> UnixTimeFunctions();
std::span<const Function> IntervalFunctions();
std::span<const Function> InstantFunctions();

// Collections
std::span<const Function> CollectionFunctions();

// Aggregates and windows
std::span<const Function> AggregateFunctions();

// HBase's bytes
std::span<const Function> HBaseFunctions();

std::span<const Family> Families() {
  // clang-format off
  static const Family kFamilies[] = {
      {"Logic", LogicFunctions()},

      {"Numbers", ArithmeticFunctions()},

      {"Text", StringFunctions()},
      {"Text", RegexFunctions()},
      {"Text", EncodingFunctions()},
      {"Hashes and ciphers", HashFunctions()},

      {"Dates", DatePartFunctions()},
      {"Dates", DateStepFunctions()},
      {"Dates", DateFloorFunctions()},
      {"Dates", UnixTimeFunctions()},
      {"Dates", IntervalFunctions()},
      {"Dates", InstantFunctions()},

      {"Collections", CollectionFunctions()},

      {"Aggregates and windows", AggregateFunctions()},

      {"HBase's bytes", HBaseFunctions()},
  };
  // clang-format on
  return kFamilies;
}

const Function& FindFunction(const std::string& name) {
  static const auto kByName = [] {
    std::map<std::string_view, const Function*> all;
    for (const Family& family : Families()) {
      for (const Function& function : family.functions) all.emplace(function.name, &function);
    }
    return all;
  }();
  if (const auto found = kByName.find(name); found != kByName.end()) return *found->second;
  std::vector<std::string> names;
  names.reserve(kByName.size());
  for (const auto& [known, function] : kByName) names.emplace_back(known);
  Fail("forager has no function {}{}", name, DidYouMean(name, names));
}

}  // namespace forager::engine
