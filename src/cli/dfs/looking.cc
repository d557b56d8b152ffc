// The dfs commands that describe files.
#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>

#include "base/error.h"
#include "cli/dfs/verbs.h"

namespace forager::cli::dfs {
namespace {

// With -h: "1023", "1 K", "1.5 M".
std::string FormatNumber(uint64_t number, const Call& call) {
  constexpr std::string_view kUnits = " KMGTPE";
  if (!call.Has("-h") || number < 1024) return std::to_string(number);
  int power = 1;
  while (number >> (10 * power) >= 1024) ++power;
  if (number % (uint64_t{1} << (10 * power)) == 0) return fmt::format("{} {}", number >> (10 * power), kUnits[power]);
  const int64_t tenths = std::llround(std::ldexp(static_cast<double>(number), -10 * power) * 10);
  if (tenths == 10240) return fmt::format("1.0 {}", kUnits[power + 1]);
  return fmt::format("{}.{} {}", tenths / 10, tenths % 10, kUnits[power]);
}

std::string FormatPermissions(const io::FileDetails& file) {
  std::string text = file.is_folder ? "d" : "-";
  for (int bit = 8; bit >= 0; --bit) text += (file.permissions >> bit & 1) != 0 ? "xwr"[bit % 3] : '-';
  if ((file.permissions & 01000) != 0) text.back() = text.back() == 'x' ? 't' : 'T';
  return text + (file.has_acl ? '+' : ' ');
}

std::string FormatTime(int64_t milliseconds) {
  const time_t seconds = milliseconds / 1000;
  tm local{};
  localtime_r(&seconds, &local);
  std::array<char, 64> text;
  return {text.data(), strftime(text.data(), text.size(), "%Y-%m-%d %H:%M", &local)};
}

// Columns only ever widen, and do so for each group of entries.
class Lister {
 public:
  explicit Lister(Call& call) : call_(call), recursive_(call.Has("-R") && !call.Has("-d")) {}

  void List(const Item& item) { item.IsFolder() && !call_.Has("-d") ? ListFolder(item) : PrintGroup({&item, 1}); }

 private:
  void ListFolder(const Item& folder) {
    constexpr size_t kRecursiveGroup = 100;
    std::vector<Item> items = folder.Children();
    if (!recursive_) {
      if (!items.empty() && !call_.Has("-C")) call_.Print(fmt::format("Found {} items\n", items.size()));
      Sort(items);
      return PrintGroup(items);
    }
    for (size_t i = 0; i < items.size(); i += kRecursiveGroup)
      PrintGroup(std::span(items).subspan(i, std::min(kRecursiveGroup, items.size() - i)));
  }

  void Sort(std::vector<Item>& items) const {
    if (!call_.Has("-t") && !call_.Has("-S")) {
      if (call_.Has("-r")) std::ranges::reverse(items);
      return;
    }
    const int sign = call_.Has("-r") ? 1 : -1;
    const bool by_time = call_.Has("-t");
    std::ranges::stable_sort(items, {}, [&](const Item& item) {
      return sign * (by_time ? item.details.modified_ms : static_cast<int64_t>(item.details.size));
    });
  }

  void PrintGroup(std::span<const Item> items) {
    for (const Item& item : items) {
      size_width_ = std::max(size_width_, std::to_string(item.details.size).size());
      owner_width_ = std::max(owner_width_, item.details.owner.size());
      group_width_ = std::max(group_width_, item.details.group.size());
    }
    for (const Item& item : items) {
      call_.Print(call_.Has("-C") ? item.shown + "\n" : Line(item));
      if (recursive_ && item.IsFolder()) call_.Attempt([&] { ListFolder(item); });
    }
  }

  std::string Line(const Item& item) const {
    const io::FileDetails& file = item.details;
    return fmt::format("{}{:>3} {:<{}} {:<{}} {:>{}} {} {}\n", FormatPermissions(file),
                       file.is_folder ? "-" : std::to_string(file.replication), file.owner, owner_width_, file.group,
                       group_width_, FormatNumber(file.size, call_), size_width_, FormatTime(file.modified_ms),
                       item.shown);
  }

  Call& call_;
  bool recursive_;
  size_t size_width_ = 10;
  size_t owner_width_ = 0;
  size_t group_width_ = 0;
};

bool Passes(const Item& item, const Call& call) {
  if (!item.exists || call.Has("-e")) return item.exists;
  if (call.Has("-d") || call.Has("-f")) return item.IsFolder() == call.Has("-d");
  return (item.details.size == 0) == call.Has("-z");
}

}  // namespace

void Ls(Call& call) {
  Lister lister(call);
  call.ForEach(call.Existing(call.operands), [&](const Item& item) { lister.List(item); });
}

void Du(Call& call) {
  std::vector<std::array<std::string, 3>> rows;
  const auto measure = [&](const Item& item) {
    const io::Usage usage = item.files->Measure(item.Path());
    rows.push_back({FormatNumber(usage.bytes, call), FormatNumber(usage.stored_bytes, call), item.shown});
  };
  call.ForEach(call.Existing(call.operands), [&](const Item& item) {
    item.IsFolder() && !call.Has("-s") ? call.ForEach(item.Children(), measure) : measure(item);
  });
  if (call.Has("-v") && !rows.empty())
    rows.insert(rows.begin(), {"SIZE", "DISK_SPACE_CONSUMED_WITH_ALL_REPLICAS", "FULL_PATH_NAME"});
  std::array<size_t, 2> widths{};
  for (const auto& row : rows) widths = {std::max(widths[0], row[0].size()), std::max(widths[1], row[1].size())};
  for (const auto& row : rows)
    call.Print(fmt::format("{:<{}}  {:<{}}  {}\n", row[0], widths[0], row[1], widths[1], row[2]));
}

void Count(Call& call) {
  constexpr std::string_view kLine = "{:>12} {:>12} {:>18} {}\n";
  if (call.Has("-v")) call.Print(fmt::format(kLine, "DIR_COUNT", "FILE_COUNT", "CONTENT_SIZE", "PATHNAME"));
  call.ForEach(call.Existing(call.operands), [&](const Item& item) {
    const io::Usage usage = item.files->Measure(item.Path());
    call.Print(fmt::format(kLine, FormatNumber(usage.folders, call), FormatNumber(usage.files, call),
                           FormatNumber(usage.bytes, call), item.shown));
  });
}

void Test(Call& call) {
  const std::vector<Item> items = call.Expand(call.operands.front());
  if (items.empty() || !std::ranges::all_of(items, [&](const Item& item) { return Passes(item, call); }))
    FailOn(call.operands.front(), fmt::format("the test {} is false", *call.flags.begin()));
}

}  // namespace forager::cli::dfs
