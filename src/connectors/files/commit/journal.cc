#include "connectors/files/commit/journal.h"

#include <algorithm>
#include <span>

#include "base/error.h"
#include "base/text.h"
#include "connectors/files/partitions.h"
#include "io/file_system.h"

namespace forager::connectors::files {
namespace {

constexpr std::string_view kMagic = "forager-journal\t";
constexpr std::string_view kVersion = "1";
constexpr std::string_view kEnd = "\nend\n";

void AppendLine(std::string& out, std::string_view word, const std::vector<std::string>& fields = {}) {
  out.append("\n").append(word);
  for (const std::string& field : fields) out.append("\t").append(EscapeName(field));
}

void AppendFolder(std::string& out, const Journal::Folder& folder, const std::string& root) {
  const bool below = folder.path.starts_with(root + "/");
  AppendLine(out, "folder", {folder.path == root ? "." : folder.path.substr(below ? root.size() + 1 : 0)});
  if (folder.is_new) AppendLine(out, "new");
  if (!folder.partition.empty()) AppendLine(out, "partition", folder.partition);
  for (const std::string& name : folder.removals) AppendLine(out, "remove", {name});
  for (const auto& [name, origin] : folder.arrivals) {
    origin.empty() ? AppendLine(out, "add", {name}) : AppendLine(out, "take", {name, origin});
  }
}

bool IsName(std::string_view name) {
  return !name.empty() && name != "." && name != ".." && name.find_first_of(std::string_view("/\0", 2)) == name.npos;
}

bool IsLocation(std::string_view path) { return path.starts_with("file:/") || path.find("://") != path.npos; }

bool ReadFolderLine(std::string_view word, std::vector<std::string> fields, Journal::Folder& folder) {
  const bool named = !fields.empty() && IsName(fields[0]);
  if (word == "new") {
    folder.is_new = true;
  } else if (word == "partition") {
    folder.partition = std::move(fields);
  } else if (word == "remove" && named) {
    folder.removals.push_back(fields[0]);
  } else if (word == "add" && named) {
    folder.arrivals.push_back({fields[0], ""});
  } else if (word == "take" && named && fields.size() == 2 && IsLocation(fields[1])) {
    folder.arrivals.push_back({fields[0], fields[1]});
  } else {
    return false;
  }
  return true;
}

bool ReadLine(std::string_view line, const std::string& root, Journal& journal) {
  const std::vector<std::string_view> parts = SplitAt(line, '\t');
  const std::string_view word = parts.front();
  std::vector<std::string> fields(parts.size() - 1);
  std::ranges::transform(std::span(parts).subspan(1), fields.begin(), UnescapeName);
  const std::string field = fields.empty() ? "" : fields.front();
  if (word == "id" && IsName(field)) {
    journal.id = field;
  } else if (word == "table") {
    journal.table = field;
  } else if (word == "trash") {
    journal.trash = true;
  } else if (word == "folder" && (field == "." || IsLocation(field))) {
    journal.folders.push_back({.path = field == "." ? root : field});
  } else if (word == "folder" && std::ranges::all_of(SplitAt(field, '/'), IsName)) {
    journal.folders.push_back({.path = io::Child(root, field)});
  } else {
    return !journal.folders.empty() && ReadFolderLine(word, std::move(fields), journal.folders.back());
  }
  return true;
}

}  // namespace

std::string EncodeJournal(const Journal& journal, const std::string& root) {
  std::string text = fmt::format("{}{}", kMagic, kVersion);
  AppendLine(text, "id", {journal.id});
  AppendLine(text, "table", {journal.table});
  if (journal.trash) AppendLine(text, "trash");
  for (const Journal::Folder& folder : journal.folders) AppendFolder(text, folder, root);
  return text.append(kEnd);
}

Journal DecodeJournal(std::string_view text, const std::string& root) {
  if (!text.starts_with(kMagic)) Fail("this is no journal of forager's");
  if (const std::string_view version = text.substr(kMagic.size(), text.find('\n') - kMagic.size());
      version != kVersion) {
    Fail("the journal has format version {}, and this forager reads {}; use a later release", Quote(version), kVersion);
  }
  if (!text.ends_with(kEnd)) Fail("the journal is cut off");
  const std::vector<std::string_view> lines = SplitAt(text.substr(0, text.size() - kEnd.size()), '\n');
  Journal journal;
  for (size_t i = 1; i < lines.size(); ++i) {
    if (!ReadLine(lines[i], root, journal)) Fail("line {} of the journal is damaged: {}", i + 1, Quote(lines[i]));
  }
  return journal;
}

}  // namespace forager::connectors::files
