#include "catalog/schema.h"

#include "base/error.h"

namespace forager::catalog {
namespace {

// "FRGR", in the file's header.
constexpr int kApplicationId = 0x46524752;

// Step n takes a catalog from version n to n + 1. Add steps at the end, and never change one that was released.
// The blobs are the records of catalog/records.h. The database `default` has no row until it is altered.
constexpr const char* kMigrations[] = {
    R"(CREATE TABLE databases (name TEXT PRIMARY KEY, location BLOB NOT NULL);
       CREATE TABLE tables (
         id INTEGER PRIMARY KEY, db TEXT NOT NULL, name TEXT NOT NULL, definition BLOB NOT NULL, UNIQUE (db, name));
       CREATE TABLE partitions (
         table_id INTEGER NOT NULL, spec BLOB NOT NULL, storage BLOB NOT NULL, UNIQUE (table_id, spec));)",
    R"(ALTER TABLE databases ADD COLUMN details BLOB NOT NULL DEFAULT x'';
       CREATE TABLE pending_move (move BLOB NOT NULL);)",
};
static_assert(std::size(kMigrations) == kVersion);

}  // namespace

size_t ReadVersion(Sqlite& sqlite, const std::string& path) {
  const std::vector<std::string> header =
      sqlite
          .Run(
              "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
              "FROM pragma_application_id, pragma_user_version")
          .front();
  if (header == std::vector<std::string>{"0", "0", "0"}) return 0;
  if (std::stoi(header[0]) != kApplicationId) {
    Fail("{} is not a forager catalog; move it away, or use another --warehouse", path);
  }
  const size_t version = std::stoull(header[1]);
  if (version > kVersion) {
    Fail("the catalog {} has format version {}, and this forager reads up to {}; use a newer forager", path, version,
         kVersion);
  }
  return version;
}

void PrepareSchema(Sqlite& sqlite, const std::string& path) {
  if (ReadVersion(sqlite, path) == kVersion) return;
  Sqlite::Transaction transaction(sqlite);
  // Read again under the lock: another process may have been first.
  for (size_t version = ReadVersion(sqlite, path); version < kVersion; ++version)
    sqlite.RunScript(kMigrations[version]);
  sqlite.RunScript(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId, kVersion));
  transaction.Commit();
}

}  // namespace forager::catalog
