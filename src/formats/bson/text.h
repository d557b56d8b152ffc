// BSON values as text.
#pragma once

#include <string>

#include "formats/bson/value.h"

namespace forager::formats::bson {

// MongoDB's relaxed Extended JSON, with no blanks.
void AppendJson(std::string& out, Value value);
std::string ToJson(Value value);

// As a STRING column shows it. Strings, numbers, booleans, ObjectIds, UUIDs and dates are bare; the rest is JSON.
void AppendText(std::string& out, Value value);

// Writes two digits for each byte.
void StoreHex(char* to, std::string_view bytes);

}  // namespace forager::formats::bson
