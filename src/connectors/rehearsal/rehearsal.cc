#include "connectors/rehearsal/rehearsal.h"

#include "io/file_system.h"

namespace forager::connectors {

Rehearsal::Fate Rehearsal::FateOf(const std::string& place) const {
  for (size_t end = place.size(); end != std::string::npos && end > 0; end = place.rfind('/', end - 1)) {
    const auto found = fates_.find(place.substr(0, end));
    if (found == fates_.end()) continue;
    return found->second == Fate::kWritten && end < place.size() ? Fate::kUnknown : found->second;
  }
  return Fate::kUntouched;
}

bool Rehearsal::WritesIn(const std::string& place) const {
  const std::string inside = place + "/";
  for (auto entry = fates_.lower_bound(inside); entry != fates_.end() && entry->first.starts_with(inside); ++entry) {
    if (entry->second == Fate::kWritten) return true;
  }
  const Fate fate = FateOf(place);
  return fate == Fate::kWritten || fate == Fate::kUnknown;
}

bool Rehearsal::Exists(const std::string& location, const Settings& settings) const {
  const Fate fate = FateOf(location);
  if (fate != Fate::kUntouched) return fate == Fate::kWritten;
  return io::FileSystemFor(location, settings)->Status(location).has_value();
}

void Rehearsal::Record(const std::string& place, Fate fate) {
  const std::string inside = place + "/";
  auto entry = fates_.lower_bound(inside);
  while (entry != fates_.end() && entry->first.starts_with(inside)) entry = fates_.erase(entry);
  fates_[place] = fate;
}

}  // namespace forager::connectors
