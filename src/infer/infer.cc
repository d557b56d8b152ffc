#include "infer/infer.h"

#include <absl/strings/str_replace.h>

#include "base/error.h"
#include "base/secrets.h"
#include "base/text.h"
#include "hiveql/namer.h"
#include "hiveql/printing.h"

namespace forager::infer {

std::string InferDefinition(const Request& request, const Settings& settings) {
  const bool is_hbase = request.source.starts_with("hbase:");
  const auto infer = is_hbase ? InferFromHBase
                     : request.source.starts_with("mongodb:") || request.source.starts_with("mongodb+srv:")
                         ? InferFromCollection
                         : InferFromDump;
  Table table{.database = "default", .external = true};
  const uint64_t seen = infer(request, settings, table);
  if (table.columns.empty()) Fail("{} has no data to infer columns from", MaskSecrets(request.source));
  std::erase_if(table.name, [](char c) { return static_cast<uint8_t>(c) >= 0x80; });
  table.name = request.table.empty() ? hiveql::Namer().NameFor(table.name) : ToLower(request.table);
  if (const size_t dot = table.name.find('.'); dot != std::string::npos) {
    table.database = table.name.substr(0, dot);
    table.name.erase(0, dot + 1);
  }
  return fmt::format("-- From {}. Others may have further {}, or other types.\n{};\n",
                     Counted(seen, is_hbase ? "row" : "document"), is_hbase ? "columns" : "fields",
                     absl::StrReplaceAll(hiveql::ToCreateTable(table), {{"$\\{env:MONGO_", "${env:MONGO_"}}));
}

}  // namespace forager::infer
