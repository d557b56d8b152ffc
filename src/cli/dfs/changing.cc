// The dfs commands that make, remove and protect files.
#include <algorithm>
#include <chrono>

#include "base/error.h"
#include "base/text.h"
#include "cli/dfs/verbs.h"
#include "connectors/files/disposal.h"
#include "connectors/files/paths.h"

namespace forager::cli::dfs {
namespace {

namespace files = connectors::files;

constexpr unsigned kStickyBit = 01000;

void ForEachNamed(Call& call, const std::function<void(const Item&)>& step) {
  for (const std::string& path : call.operands) {
    call.Attempt([&] {
      const std::vector<Item> items = call.Expand(path);
      if (items.empty()) FailOn(path, kMissing);
      call.ForEach(items, step);
    });
  }
}

// An empty variable turns /data/${day} into /data/, and /${dir}/* into /*. So nothing goes unless all may.
void CheckRemovable(std::span<const Item> items, const CommandContext& context) {
  const std::string folder = io::ResolveLocal(context.catalog_folder);
  files::Guard guard({[&](const std::string&) {
    std::vector<files::Claim> claims = {{folder, "the catalog's folder"}};
    const auto disk = io::FileSystemFor(folder, context.settings);
    if (!disk->Status(folder)) return claims;
    for (const io::FileStatus& entry : disk->List(folder)) {
      if (!entry.is_folder && files::IsHidden(io::BaseName(entry.path))) claims.push_back({entry.path, "the catalog"});
    }
    return claims;
  }});
  for (const Item& item : items) {
    if (item.IsFolder() || files::IsLocal(item.Path())) guard.Check(item.Path(), context.settings);
  }
}

void ChangeMode(Call& call, const Item& item) {
  item.files->SetPermissions(item.Path(), ApplyMode(call.operands.front(), item.details.permissions, item.IsFolder()));
  if (call.Has("-R") && item.IsFolder())
    call.ForEach(item.Children(), [&](const Item& child) { ChangeMode(call, child); });
}

bool HasOnly(std::string_view text, std::string_view letters) {
  return text.find_first_not_of(letters) == std::string_view::npos;
}

// The bits of those of `letters` that `text` has.
unsigned BitsOf(std::string_view text, std::initializer_list<std::pair<char, unsigned>> letters) {
  unsigned bits = 0;
  for (const auto& [letter, value] : letters) bits |= text.find(letter) != std::string_view::npos ? value : 0;
  return bits;
}

}  // namespace

unsigned ApplyMode(std::string_view mode, unsigned permissions, bool is_folder) {
  if (HasOnly(mode, "01234567") && (mode.size() == 3 || (mode.size() == 4 && mode.front() <= '1')))
    return std::stoul(std::string(mode), nullptr, 8);
  const unsigned search = is_folder || (permissions & 0111) != 0 ? 0111 : 0;
  for (const std::string_view clause : SplitAt(mode, ',')) {
    const size_t sign = std::min(clause.find_first_of("+-="), clause.size());
    const std::string_view who = clause.substr(0, sign);
    const std::string_view what = clause.substr(std::min(sign + 1, clause.size()));
    if (what.empty() || !HasOnly(who, "ugoa") || !HasOnly(what, "rwxXt"))
      Fail("{} is no mode; write one such as 755 or u+x,go-w", Quote(mode));
    const unsigned reach =
        BitsOf(who.empty() ? "a" : who, {{'u', 0700}, {'g', 070}, {'o', 07 | kStickyBit}, {'a', 01777}});
    const unsigned bits =
        reach & BitsOf(what, {{'r', 0444}, {'w', 0222}, {'x', 0111}, {'X', search}, {'t', kStickyBit}});
    if (clause[sign] == '=') permissions &= ~reach;
    permissions = clause[sign] == '-' ? permissions & ~bits : permissions | bits;
  }
  return permissions;
}

void Mkdir(Call& call) {
  ForEachNamed(call, [&](const Item& item) {
    if (item.exists && !item.IsFolder()) FailOn(item.shown, kIsNoFolder);
    if (item.exists && !call.Has("-p")) FailOn(item.shown, kExists);
    if (!call.Has("-p")) RequireParent(item);
    item.files->MakeFolders(item.Path());
  });
}

void Touchz(Call& call) {
  ForEachNamed(call, [&](const Item& item) {
    if (item.IsFolder()) FailOn(item.shown, kIsFolder);
    if (item.details.size > 0) FailOn(item.shown, "Not a zero-length file");
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    if (item.exists) return item.files->SetModified(item.Path(), now / std::chrono::milliseconds(1));
    RequireParent(item);
    item.files->Create(item.Path())->Close();
  });
}

void Rm(Call& call) {
  std::vector<Item> items;
  for (const std::string& path : call.operands) {
    std::vector<Item> matches = call.Has("-f") ? call.Expand(path) : call.Existing({&path, 1});
    std::ranges::copy_if(matches, std::back_inserter(items), &Item::exists);
  }
  const bool recursive = call.Has("-r") || call.Has("-R");
  CheckRemovable(items, call.context);
  call.ForEach(items, [&](const Item& item) {
    if (item.IsFolder() && !recursive) FailOn(item.shown, kIsFolder);
    const Settings& settings = call.context.settings;
    const bool to_trash = !call.Has("-skipTrash") && (files::UsesTrash({}, settings) || item.files->KeepsTrash());
    files::Discard(item.Path(), to_trash, settings);
    DropChecksums(item);
    to_trash ? call.context.output.Note(item.shown + " is in the trash") : call.Print("Deleted " + item.shown + "\n");
  });
}

void Rmdir(Call& call) {
  call.ForEach(call.Existing(call.operands), [&](const Item& item) {
    if (!item.IsFolder()) FailOn(item.shown, kIsNoFolder);
    if (item.Children().empty()) return item.files->RemoveEmptyFolder(item.Path());
    if (!call.Has("--ignore-fail-on-non-empty")) FailOn(item.shown, "Directory is not empty");
  });
}

void Chmod(Call& call) {
  call.ForEach(call.Existing(std::span(call.operands).subspan(1)), [&](const Item& item) { ChangeMode(call, item); });
}

}  // namespace forager::cli::dfs
