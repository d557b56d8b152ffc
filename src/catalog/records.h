// Definitions as the embedded catalog stores them. A record is a row of netstrings, which hold any bytes and can still
// be read by eye: "2:id,3:int,". A number is a netstring of digits, and a list is its count and then its items.
//
//   table      external columns partition_columns storage list(buckets) handler settings list(view)
//   view       query database list(name)
//   column     name type comment
//   type       kind precision scale length list(type) list(field name)
//   storage    location input_format output_format serde settings
//   buckets    count list(name) list(name descending)
//   settings   list(name value)
//   values     list(value)
//   database   comment owner owner_is_role settings
//   move       twice: database table values folder
//
// A table that version 1 wrote ends before list(view).
//
// Users keep these bytes. A change to them needs a new format version and a migration in catalog/schema.cc.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "catalog/catalog.h"

namespace forager::catalog {

// For Table (without its names), Database (without its name and location), Move, Storage and a partition's values.
template <typename T>
std::string EncodeRecord(const T& value);

// Throws an Error if the record is damaged.
template <typename T>
T DecodeRecord(std::string_view record);

}  // namespace forager::catalog
