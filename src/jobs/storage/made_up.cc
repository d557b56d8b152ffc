#include "jobs/storage/made_up.h"

#include "connectors/counter.h"
#include "hiveql/printing.h"

namespace forager::jobs {
namespace {

Definition Counter(std::string title) {
  Definition table;
  table.title = std::move(title);
  table.storage = "STORED BY " + hiveql::ToLiteral(connectors::kCounterHandler);
  return table;
}

}  // namespace

Definition MadeUpRows(int64_t count) {
  Definition table = Counter("nothing");
  table.AddColumn(kRowNumber, "BIGINT");
  table.properties.Set(std::string(connectors::kCounterRows), std::to_string(count));
  return table;
}

Target Nowhere(std::span<const Field> record) {
  Target target{.table = Counter("nowhere")};
  for (const Field& field : record) {
    target.table->AddColumn(field.name, HiveType(field.kind));
    target.values.push_back(field.sql);
  }
  return target;
}

std::string RandomLong(int64_t low, int64_t high) {
  if (low == high) return fmt::format("{}L", low);
  return fmt::format("({}L + CAST(rand() * {}D AS BIGINT))", low,
                     static_cast<double>(high) - static_cast<double>(low) + 1);
}

std::string RandomDouble(double low, double high) { return fmt::format("({}D + rand() * {}D)", low, high - low); }

std::string RandomText(const std::string& length) {
  return fmt::format("lpad('', {}, reverse(hex(CAST(rand() * 9e15 AS BIGINT))))", length);
}

}  // namespace forager::jobs
