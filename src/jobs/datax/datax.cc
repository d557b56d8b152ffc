#include "jobs/datax/datax.h"

#include "hiveql/printing.h"

namespace forager::jobs::datax {
namespace {

Source Read(const Node& plugin, int64_t channels, Translation& translation) {
  const std::string_view name =
      plugin["name"].Choice({"hbase11xreader", "mongodbreader", "hdfsreader", "txtfilereader", "streamreader"});
  const Node& side = plugin["parameter"];
  if (name == "streamreader") return ReadStream(side, channels, translation);
  const auto read = name == "hbase11xreader"  ? ReadHBase
                    : name == "mongodbreader" ? ReadMongoDb
                    : name == "hdfsreader"    ? ReadHdfs
                                              : ReadTextFiles;
  return read(side, translation);
}

Target Write(const Node& plugin, Record record, Translation& translation) {
  const std::string_view name =
      plugin["name"].Choice({"hbase11xwriter", "mongodbwriter", "hdfswriter", "txtfilewriter", "streamwriter"});
  if (name == "streamwriter") return WriteStream(plugin.OrEmpty("parameter"), record, translation);
  const auto write = name == "hbase11xwriter"  ? WriteHBase
                     : name == "mongodbwriter" ? WriteMongoDb
                     : name == "hdfswriter"    ? WriteHdfs
                                               : WriteTextFiles;
  return write(plugin["parameter"], record, translation);
}

// As in DataX, a count overrides a percentage, which is a fraction. With neither, DataX drops any number of records.
DirtyLimits LimitsOf(const Node& limit) {
  const int64_t rows = limit.Integer("record", -1, 0);
  const Node* fraction = limit.Find("percentage");
  if (rows >= 0 || fraction == nullptr) return {std::max<int64_t>(rows, 0)};
  if (fraction->Real() < 0 || fraction->Real() > 1) fraction->Refuse("must be from 0 to 1");
  return {-1, fraction->Real()};
}

}  // namespace

Field Typed(const Node& column, const Field& text, const Conversions& conversions) {
  ColumnType type = ColumnType::Of(column["type"]);
  if (type.kind == Kind::kDouble && text.kind == Kind::kText) {
    // DataX checks the text, and hands it on as it stands.
    return {text.name, Kind::kDecimal,
            fmt::format("if({} IS NULL, NULL, trim({}))", conversions.To(Kind::kDecimal, text), text.sql), type.name};
  }
  if (type.kind == Kind::kDouble && text.kind != Kind::kDouble) type.kind = Kind::kDecimal;
  if (type.kind == Kind::kTime) type.name = "timestamp";
  const Node* format = column.Find("format");
  const Node* date_format = column.Find("dateFormat");
  return conversions.WithPattern(type.kind != Kind::kTime ? nullptr
                                 : format != nullptr      ? format
                                                          : date_format)
      .As(type, text);
}

Field Constant(const Node& column, const Conversions& conversions) {
  return Typed(column, {column.Path(), Kind::kText, hiveql::ToLiteral(column["value"].Text())}, conversions);
}

void Translate(const Node& root, Translation& translation) {
  root.Ignore({"core", "entry"});
  translation.conversions.zone = "GMT+8";
  translation.conversions.more_patterns.insert(translation.conversions.more_patterns.begin(), "yyyyMMdd");
  ReadColumnSettings(root.OrEmpty("common").OrEmpty("column"), translation.conversions);

  const Node& job = root["job"];
  const std::span<const Node> contents = job["content"].Items();
  if (contents.size() > 1) contents[1].Refuse("would not be run by DataX; give it a file of its own");
  const Node& content = contents[0];
  if (const Node* steps = content.Find("transformer"); steps != nullptr && steps->Json() != "[]") {
    steps->Refuse("is not supported; take the script of --dry-run, and add its work there");
  }
  const Node& setting = job.OrEmpty("setting");
  const Node& speed = setting.OrEmpty("speed");
  speed.Ignore({"batchSize", "throttle"});
  const int64_t channels = std::max<int64_t>(speed.Integer("channel", 0), 0);

  const Source source = Read(content["reader"], std::max<int64_t>(channels, 1), translation);
  Target target = Write(content["writer"], RecordOf(source), translation);
  const Rate rate = {speed.Integer("record", 0), speed.Integer("byte", 0)};
  CapRate(target.settings, "forager.read", rate);
  CapRate(target.settings, target.rate_prefix, rate);
  for (const char* name : {"forager.read.threads", "forager.write.threads"}) {
    if (channels > 0) target.settings.Set(name, std::to_string(channels));
  }
  WriteScript(translation, LimitsOf(setting.OrEmpty("errorLimit")), {&source, 1}, {&target, 1});
}

}  // namespace forager::jobs::datax
