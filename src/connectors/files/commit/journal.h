// What a commit does, written down so that any run can complete or undo it. It is lines of a word and fields, with tabs
// between them and with Hive's %XX escapes:
//
//   forager-journal  1
//   id         ID                 in the names of the files that wait
//   table      NAME               whose partitions are to be registered
//   trash                         old files go to the trash
//   folder     PATH               starts a folder's part: relative to the table's folder, or a full location
//   new                           the commit made this folder
//   partition  VALUE...           the partition to register
//   remove     NAME               an old file or folder
//   add        NAME               a new file. The nth of a folder waits in it as .forager-ID-n
//   take       NAME  PATH         the same for the user's file at PATH, which waits beside that path
//   end
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace forager::connectors::files {

struct Journal {
  struct Arrival {
    std::string name;
    std::string origin;  // of a file that is taken; else empty
  };

  struct Folder {
    std::string path;  // a full location
    bool is_new = false;
    std::vector<std::string> partition;
    std::vector<std::string> removals;
    std::vector<Arrival> arrivals;
  };

  std::string id;
  std::string table;
  bool trash = false;
  std::vector<Folder> folders;
};

// `root` is the table's folder.
std::string EncodeJournal(const Journal& journal, const std::string& root);

// Throws an Error for a journal that is damaged or of a later version.
Journal DecodeJournal(std::string_view text, const std::string& root);

}  // namespace forager::connectors::files
