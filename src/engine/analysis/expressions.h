// Gives expressions their meaning: finds their columns, and types them.
#pragma once

#include <map>
#include <span>

#include "engine/functions/exact.h"
#include "engine/functions/function.h"
#include "engine/plan/plan.h"
#include "hiveql/query.h"

namespace forager::engine {

// Runs `action`, and gives an Error that it throws a place in the script, unless it has one.
template <typename Action>
decltype(auto) At(hiveql::Position position, Action&& action) {
  try {
    return std::forward<Action>(action)();
  } catch (const hiveql::ScriptError&) {
    throw;
  } catch (const Error& error) {
    throw hiveql::ScriptError(position, error.what());
  }
}

// The names that an expression may use.
class Scope {
 public:
  // Gives the listener for the bad values of exact(..., column).
  using Reporter = std::function<OnBadValue(const std::string& column)>;

  // exact() needs a `reporter`, and the rows' `origin`.
  explicit Scope(const Circumstances* circumstances, std::span<const NamedColumn> columns = {},
                 Reporter reporter = nullptr, Scalar origin = {});

  // Lets `name` stand for an item of the select list. It hides a column of that name only if `hides_columns`.
  void AddAlias(const std::string& name, Scalar value, bool hides_columns);

  // The result may hold aggregates and window functions.
  Scalar Analyze(const hiveql::Expression& expression) const;

  // For a `clause` that allows neither.
  Scalar AnalyzeRowWise(const hiveql::Expression& expression, std::string_view clause) const;

 private:
  std::optional<Scalar> Find(const std::string& qualifier, const std::string& name) const;
  bool HasTable(const std::string& qualifier) const;
  [[noreturn]] void FailUnknown(const std::string& qualifier, const std::string& name) const;
  Scalar Name(const std::string& name) const;
  Scalar Field(const hiveql::Expression& expression) const;
  Scalar FunctionCall(const hiveql::Expression& expression) const;
  Scalar Exact(const hiveql::Expression& expression) const;
  std::shared_ptr<const WindowSpec> Window(const hiveql::Window& window) const;

  const Circumstances* circumstances_;
  std::multimap<std::string, NamedColumn> columns_;
  std::map<std::string, Scalar> aliases_;
  Reporter reporter_;
  Scalar origin_;
};

}  // namespace forager::engine
