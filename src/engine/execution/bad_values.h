#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "engine/execution/origins.h"
#include "engine/plan/scalar.h"
#include "engine/session.h"
#include "io/file_system.h"

namespace forager::engine {

// Decides what a bad value means to one statement. A query shows NULL and counts it. A statement that stores rows
// fails, unless forager.bad.values is null. Where it goes on, forager.rejects.path keeps the originals. Thread-safe.
class BadValueLog {
 public:
  BadValueLog(const Settings& settings, const Origins& origins, bool stores);

  // `column` is empty for a fault of the whole line.
  void Add(const std::string& table, const std::string& column, std::optional<int64_t> origin, BadValue value);

  // Converts `value` for a column that will store it. What CAST would change quietly is a bad value here.
  Scalar Fit(Scalar value, const Table& table, const Column& column, Scalar origin);

  // Completes the file of rejects, and gives each column's count with its first example in source order.
  std::vector<Outcome::BadValues> Finish();

 private:
  struct Sighting {
    std::optional<int64_t> origin;
    BadValue value;
  };

  struct Tally {
    uint64_t count = 0;
    Sighting first;
  };

  std::string Where(const Sighting& sighting) const;
  std::string Message(const std::string& column, const Sighting& sighting) const;
  void Reject(const std::string& table, const std::string& column, const Sighting& sighting);

  const Settings& settings_;
  const Origins& origins_;
  bool fails_;
  std::string rejects_folder_;

  std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, Tally> tallies_;
  std::shared_ptr<io::FileSystem> rejects_files_;
  std::unique_ptr<io::OutputStream> rejects_;
};

}  // namespace forager::engine
