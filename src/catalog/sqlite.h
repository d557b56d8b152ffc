#pragma once

#include <sqlite3.h>

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/handle.h"

namespace forager::catalog {

// A connection to a SQLite file. Waits for other processes' locks, and throws an Error that names the file.
class Sqlite {
 public:
  using Rows = std::vector<std::vector<std::string>>;

  // Holds the file's write lock, and rolls back unless it is committed.
  class Transaction {
   public:
    explicit Transaction(Sqlite& sqlite);
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();

    void Commit();

   private:
    Sqlite& sqlite_;
  };

  // Makes the file if there is none.
  explicit Sqlite(std::string path);

  // Runs one statement. Parameters and values are any bytes.
  Rows Run(const std::string& sql, std::initializer_list<std::string_view> parameters = {});
  void RunScript(const std::string& sql);

  bool InTransaction() const { return sqlite3_get_autocommit(connection_.get()) == 0; }

 private:
  sqlite3_stmt* Prepare(const std::string& sql);
  void Check(int status) const;

  std::string path_;
  io::Handle<sqlite3, sqlite3_close> connection_;
  std::map<std::string, io::Handle<sqlite3_stmt, sqlite3_finalize>> statements_;
};

}  // namespace forager::catalog
