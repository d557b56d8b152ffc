#include "cli/shell/completion.h"

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "cli/commands/known_settings.h"
#include "engine/functions/families.h"
#include "hiveql/lexer.h"
#include "hiveql/printing.h"

namespace forager::cli {
namespace {

constexpr std::string_view kKeywords =
    "add all alter analyze and array as asc between bigint binary boolean bucket buckets by cascade case cast change "
    "char cluster clustered collection column columns comment create cross cube current database databases date "
    "decimal delete delimited desc describe dfs directory distinct distribute double drop else end escaped except "
    "exists exit explain extended external false fields file files float following format formatted from full "
    "function functions group grouping having if in inner inpath insert int intersect interval into is items jar join "
    "keys lateral left like limit lines list load local location macro map msck not null nulls on or orc order outer "
    "over overwrite parquet partition partitioned partitions preceding purge quit range rcfile regexp rename repair "
    "replace reset right rlike rollup row rows select semi sequencefile serde serdeproperties set sets show smallint "
    "sort sorted source stored string struct table tables tablesample tblproperties temporary terminated textfile then "
    "timestamp tinyint transform true truncate unbounded union use using values varchar view views when where window "
    "with";

constexpr std::string_view kBeforeTables[] = {"from", "join",     "table",      "into",      "exists",
                                              "desc", "describe", "partitions", "formatted", "extended"};

using Names = std::vector<std::string>;

bool IsInName(char c) { return hiveql::IsWordCharacter(c) || c == '.' || static_cast<uint8_t>(c) >= 0x80; }

// In lower case. `db.table` is one.
Names NamesIn(std::string_view text) {
  std::string plain = ToLower(text);
  std::erase(plain, '`');
  std::ranges::replace_if(plain, std::not_fn(IsInName), ' ');
  return absl::StrSplit(plain, ' ', absl::SkipEmpty());
}

void Append(Names& names, const Names& more) { names.insert(names.end(), more.begin(), more.end()); }

class Completer {
 public:
  Completer(engine::Session& session, Names mentioned) : session_(session), mentioned_(std::move(mentioned)) {}

  // What may follow `qualifier.`, which is a database, a table or an alias.
  Names Members(const std::string& qualifier) const {
    if (session_.Catalog().FindDatabase(qualifier)) return session_.Catalog().ListTables(qualifier);
    if (Names own = ColumnsOf(qualifier); !own.empty()) return own;
    for (size_t i = 1; i < mentioned_.size(); ++i) {
      if (mentioned_[i] != qualifier) continue;
      if (Names own = ColumnsOf(mentioned_[i > 1 && mentioned_[i - 1] == "as" ? i - 2 : i - 1]); !own.empty())
        return own;
    }
    return MentionedColumns();
  }

  Names TablesAndDatabases() const {
    Names names = session_.Catalog().ListTables(session_.CurrentDatabase());
    for (const std::string& database : session_.Catalog().ListDatabases()) names.push_back(database + ".");
    return names;
  }

  Names MentionedColumns() const {
    Names names;
    for (const std::string& name : std::set(mentioned_.begin(), mentioned_.end())) Append(names, ColumnsOf(name));
    return names;
  }

 private:
  Names ColumnsOf(const std::string& name) const {
    const size_t dot = name.find('.');
    const std::string database = dot == std::string::npos ? session_.CurrentDatabase() : name.substr(0, dot);
    const std::optional<Table> table = session_.Catalog().FindTable(database, name.substr(dot + 1));
    return table ? ColumnNames(table->AllColumns()) : Names();
  }

  engine::Session& session_;
  Names mentioned_;
};

// In the letter case that the user has begun with.
Names KeywordsAndFunctions(std::string_view word) {
  Names names = absl::StrSplit(kKeywords, ' ');
  for (const engine::Family& family : engine::Families()) {
    for (const engine::Function& function : family.functions) {
      if (hiveql::IsWordCharacter(function.name.front())) names.push_back(std::string(function.name) + "(");
    }
  }
  if (word != ToLower(word)) std::ranges::transform(names, names.begin(), ToUpper);
  return names;
}

Names SettingNames(const Settings& settings) {
  Names names = KnownSettingNames();
  for (const auto& [name, value] : settings.Entries()) names.push_back(name);
  return names;
}

}  // namespace

Completions Complete(engine::Session& session, std::string_view before, std::string_view after) {
  before.remove_prefix(before.rfind(';') + 1);
  const size_t start = std::find_if_not(before.rbegin(), before.rend(), IsInName).base() - before.begin();
  std::string_view word = before.substr(start);
  const Names earlier = NamesIn(before.substr(0, start));
  const std::string previous = earlier.empty() ? "" : earlier.back();
  const Completer completer(session, NamesIn(fmt::format("{} {}", before.substr(0, start), after)));

  Names names;
  if (earlier.size() == 1 && (previous == "set" || previous == "reset")) {
    names = SettingNames(session.CurrentSettings());
  } else if (const size_t dot = word.rfind('.'); dot != std::string_view::npos) {
    names = completer.Members(ToLower(word.substr(0, dot)));
    word.remove_prefix(dot + 1);
  } else if (previous == "use" || previous == "database") {
    names = session.Catalog().ListDatabases();
  } else {
    const bool names_table = std::ranges::count(kBeforeTables, previous) > 0;
    names = names_table ? completer.TablesAndDatabases() : completer.MentionedColumns();
    const auto fits = [&](const std::string& name) { return absl::StartsWithIgnoreCase(name, word); };
    if (!word.empty() && !(names_table && std::ranges::any_of(names, fits))) Append(names, KeywordsAndFunctions(word));
  }

  const bool in_backticks = before.substr(0, before.size() - word.size()).ends_with('`');
  std::set<std::string> fitting;
  for (const std::string& name : names) {
    if (!absl::StartsWithIgnoreCase(name, word)) continue;
    const bool is_plain = std::ranges::all_of(name, [](char c) { return static_cast<uint8_t>(c) < 0x80 && c != ' '; });
    fitting.insert(in_backticks ? name + "`" : is_plain ? name : hiveql::ToName(name));
  }
  return {std::string(word), {fitting.begin(), fitting.end()}};
}

}  // namespace forager::cli
