// How the columns of a table lie in HBase: hbase.columns.mapping, checked against the columns.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hbase/schema.h"
#include "types/table.h"

namespace forager::connectors {

struct MappedColumn {
  enum class Kind {
    kKey,        // :key
    kTimestamp,  // :timestamp
    kCell,       // family:qualifier
    kMap,        // family: or family:prefix.*
  };

  std::string name;
  Type type;
  Kind kind = Kind::kCell;
  size_t family = 0;               // in Mapping::families
  std::string qualifier;           // of a map, the prefix
  bool binary = false;             // #b. Of a map, for its values
  bool binary_qualifiers = false;  // #b for a map's keys

  bool HoldsCells() const { return kind == Kind::kCell || kind == Kind::kMap; }
};

struct Mapping {
  hbase::TableName table;
  std::vector<MappedColumn> columns;  // one for each of the table's
  std::vector<std::string> families;  // those mapped, in HBase's order
  size_t key = 0;                     // in `columns`
  std::optional<size_t> timestamp;    // in `columns`
  bool hide_prefix = false;           // the keys of a prefix map lack the prefix
  bool empty_nulls = false;           // NULL is written as an empty cell
  bool all_rows = false;              // a row needs no mapped cell to be the table's
  // Of a table of cells, whose own columns are those of cell_decoder.h: how many versions of each of `columns` it has.
  std::optional<uint32_t> versions;
  Settings properties;  // Table::AllProperties()
};

// hbase.table.name, or else the table's own name.
hbase::TableName HBaseName(const Table& table);

// Throws an Error that shows the columns beside the entries if they do not fit.
Mapping ParseMapping(const Table& table);

}  // namespace forager::connectors
