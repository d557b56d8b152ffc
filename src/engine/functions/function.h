// Hive's functions and operators. Each checks its arguments' types, casts them, and gives the expression that computes
// it.
#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/settings.h"
#include "engine/plan/scalar.h"

namespace forager::engine {

// What a few functions depend on besides their arguments. It is the same throughout a statement.
struct Circumstances {
  const Settings& settings;
  std::string database;
  std::chrono::system_clock::time_point now = std::chrono::system_clock::now();
  // Whether Hive would pass the query through its optimiser, which changes the types and values of some aggregates.
  bool optimized = true;
};

struct Call {
  std::string name;
  std::vector<Scalar> arguments;
  bool distinct = false;
  std::shared_ptr<const WindowSpec> window;
  const Circumstances* circumstances = nullptr;  // of every call that a user wrote
};

struct Function {
  // A table function binds to an ARRAY of STRUCTs: the rows that it makes of one row.
  enum class Kind { kScalar, kAggregate, kWindow, kTable };

  std::string_view name;
  // As the manual shows them, which also says how many it takes: "text, start, [length]" or "first, [next], ...".
  std::string_view parameters;
  // Throws an Error for arguments that the function cannot take.
  Scalar (*bind)(Call& call);
  Kind kind = Kind::kScalar;
};

// Throws an Error for an unknown function, or one that does not take this call.
Scalar Bind(Call call);

// record.name, of a STRUCT or of each STRUCT in an ARRAY.
Scalar BindField(Scalar record, const std::string& name);

// collection[key]
Scalar BindSubscript(Scalar collection, Scalar key);

// A call of `kernel`, or its result if that is primitive and the arguments are literals.
Scalar Apply(std::string name, Type type, std::vector<Scalar> arguments, Kernel kernel);

// Takes all the arguments, as text.
std::vector<Scalar> AsTexts(Call& call);

// Throws an Error unless that argument is a literal of text.
std::string ConstantText(const Call& call, size_t index);

// Apply(), for a kernel that already holds the arguments after the first and is not given them.
Scalar ApplyToFirst(Call& call, Type type, Kernel kernel);

// A copy of `scalar` for a second use. Refuses a huge one, since copies of copies grow exponentially.
Scalar Repeat(const Scalar& scalar, size_t times = 1);

// A list of arguments, moved rather than copied as an initializer list would.
template <typename... Scalars>
std::vector<Scalar> Arguments(Scalars... scalars) {
  std::vector<Scalar> list;
  (list.push_back(std::move(scalars)), ...);
  return list;
}

}  // namespace forager::engine
