#include "jobs/bitsail/bitsail.h"

#include <algorithm>

#include "base/text.h"

namespace forager::jobs::bitsail {
namespace {

constexpr std::string_view kPackage = "com.bytedance.bitsail.connector.";

template <typename Function>
struct Class {
  std::string_view name;  // after the package, and after "legacy." where that stands
  Function* function;
};

constexpr Class<Source(const Node&, Translation&)> kReaders[] = {
    {"hbase.source.HBaseInputFormat", ReadHBase},
    {"hbase.source.HBaseSource", ReadHBase},
    {"mongodb.source.MongoDBInputFormat", ReadMongoDb},
    {"mongodb.source.MongoDBSource", ReadMongoDb},
    {"localfilesystem.source.LocalFileSystemSource", ReadLocalFiles},
    {"hadoop.source.HadoopInputFormat", ReadHadoopFiles},
    {"hadoop.source.HadoopSource", ReadHadoopFiles},
    {"hive.source.HiveInputFormat", ReadHive},
    {"fake.source.FakeSource", ReadFake},
};

constexpr Class<Target(const Node&, Record, Translation&)> kWriters[] = {
    {"hbase.sink.HBaseOutputFormat", WriteHBaseBinary},
    {"hbase.sink.HBaseSink", WriteHBaseText},
    {"mongodb.sink.MongoDBOutputFormat", WriteMongoDb},
    {"hive.sink.HiveOutputFormat", WriteHive},
    {"print.sink.PrintSink", Print},
};

template <typename Classes>
auto FindClass(const Node& name, const Classes& classes) {
  std::string_view rest = Trim(name.Text());
  for (const std::string_view start : {kPackage, std::string_view("legacy.")})
    rest.remove_prefix(rest.starts_with(start) ? start.size() : 0);
  std::vector<std::string> names;
  for (const auto& [known, function] : classes) {
    if (known == rest) return function;
    names.emplace_back(known);
  }
  const auto near = std::ranges::find_if(
      names, [&](const std::string& known) { return EditDistance(known, rest.substr(0, 200)) <= 3; });
  if (near != names.end())
    name.Refuse("is {}, which forager does not have; did you mean {}{}?", Quote(name.Text(), 200), kPackage, *near);
  name.Refuse("is {}, which forager does not have; under {} it has {}", Quote(name.Text(), 200),
              kPackage.substr(0, kPackage.size() - 1), Join(names, ", "));
}

// A script has one catalog: that of the first Hive writer, or else of the first Hive reader.
void ChooseMetastore(const Node& job, Translation& translation) {
  for (const char* role : {"writer", "reader"}) {
    for (const Node& side : job[role].Items()) {
      if (side["class"].Text().find("hive.") != std::string::npos) return UseMetastoreOf(side, translation);
    }
  }
}

// BitSail fails a job that passes either limit, and both are 0 unless given. Here a limit that is given stands alone.
DirtyLimits LimitsOf(const Node& common) {
  const Node* rows = common.Find("dirty_records_count_threshold");
  const Node* fraction = common.Find("dirty_records_percentage_threshold");
  if (!common.Boolean("dirty_record_skip_enabled", true) || (rows == nullptr && fraction == nullptr)) return {};
  return {rows != nullptr ? rows->Integer() : -1, fraction != nullptr ? std::min(fraction->Real(), 1.0) : -1};
}

// Returns how many threads the side may have, or 0 for all. Its rates are for each of them.
int64_t Limit(const Node& common, const Node& side, const std::string& role, std::string_view prefix,
              Settings& settings) {
  constexpr int64_t kMostThreads = 1 << 16;
  const int64_t threads = std::clamp<int64_t>(
      side.Integer(role + "_parallelism_num", common.Integer("global_parallelism_num", 0)), 0, kMostThreads);
  const auto rate = [&](const std::string& unit) {
    return std::clamp<int64_t>(common.Integer(role + "_transport_channel_speed_" + unit, 0), 0,
                               INT64_MAX / kMostThreads) *
           std::max<int64_t>(threads, 1);
  };
  CapRate(settings, prefix, {rate("record"), rate("byte")});
  return threads;
}

}  // namespace

ColumnType TypeOf(const Node& column) {
  column.Ignore({"index", "comment", "properties", "defaultValue"});
  return ColumnType::Of(column["type"]);
}

void Translate(const Node& job, Translation& translation) {
  if (const Node* transform = job.Find("transform"))
    transform->Refuse("is not supported; take the script of --dry-run, and add its work there");
  const Node& common = job.OrEmpty("common");
  common.Ignore({"job_id", "job_name", "instance_id", "user_name", "job_type", "internal_instance_id", "checkpoint",
                 "metrics_reporter_type", "enable_dynamic_loader", "sync_ddl", "dirty_record_sample_enabled",
                 "dirty_collector_type"});
  translation.conversions.numbers_count_seconds = true;
  ReadColumnSettings(common.OrEmpty("column"), translation.conversions);

  ChooseMetastore(job, translation);
  std::vector<Source> sources;
  Settings reading;
  for (const Node& side : job["reader"].Items()) {
    sources.push_back(FindClass(side["class"], kReaders)(side, translation));
    if (const int64_t threads = Limit(common, side, "reader", "forager.read", reading))
      reading.Set("forager.read.threads", std::to_string(threads));
    if (side["class"].Text().ends_with("FakeSource")) CapRate(reading, "forager.read", {side.Integer("rate", 0)});
  }
  const std::vector<Field> record = RecordOf(sources[0]);
  std::vector<Target> targets;
  for (const Node& side : job["writer"].Items()) {
    Target& target = targets.emplace_back(FindClass(side["class"], kWriters)(side, record, translation));
    target.settings.Override(reading);
    target.settings.Set("forager.write.threads",
                        std::to_string(Limit(common, side, "writer", target.rate_prefix, target.settings)));
  }
  WriteScript(translation, LimitsOf(common), sources, targets);
}

}  // namespace forager::jobs::bitsail
