#include "base/site_files.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <pugixml.hpp>
#include <set>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "base/variables.h"

namespace forager {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHiveSite = "hive-site.xml";

size_t LineAt(const fs::path& file, ptrdiff_t offset) {
  std::string before(offset, '\0');
  std::ifstream(file).read(before.data(), offset);
  return 1 + std::ranges::count(before, '\n');
}

// core-site.xml first and the folder's own file last, since the more particular file should win.
std::vector<fs::path> ListSiteFiles(const std::string& folder, std::string_view variable, std::string_view own_file) {
  std::error_code error;
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (name.ends_with("-site.xml") && !name.starts_with('.') && (name != kHiveSite || name == own_file)) {
      files.push_back(entry.path());
    }
  }
  // Hive alone is installed without a site file.
  if (error || (files.empty() && own_file != kHiveSite)) {
    Fail("{} is {}: {}; set it to the folder that holds {}", variable, folder,
         error ? ToLower(error.message()) : "no *-site.xml is there", own_file);
  }
  std::ranges::sort(files, {}, [&](const fs::path& file) {
    return std::tuple(file.filename() != "core-site.xml", file.filename() == own_file, file);
  });
  return files;
}

// A part of a property, which is an element or an attribute.
std::optional<std::string> FindPart(pugi::xml_node property, const char* name) {
  if (const pugi::xml_attribute attribute = property.attribute(name)) return attribute.value();
  const pugi::xml_node element = property.child(name);
  if (!element) return std::nullopt;
  std::string text;
  for (const pugi::xml_node piece : element.children()) text += piece.value();  // Comments and CDATA divide the text.
  return std::string(Trim(text));
}

class SiteReader {
 public:
  void ReadFolder(const std::string& folder, std::string_view variable, std::string_view own_file) {
    if (folder.empty()) return;
    for (const fs::path& file : ListSiteFiles(folder, variable, own_file)) ReadFile(file, 0);
  }

  Settings Take() && { return std::move(settings_); }

 private:
  void ReadFile(const fs::path& file, int depth) {
    if (!std::ifstream(file)) FailWithErrno("cannot read " + file.string());
    pugi::xml_document document;
    if (const pugi::xml_parse_result result = document.load_file(file.c_str()); !result) {
      Fail("{}, line {}: the XML is not well formed: {}", file.string(), LineAt(file, result.offset),
           ToLower(result.description()));
    }
    if (depth == 0 && !document.child("configuration")) {
      Fail("{}: expected <configuration>, found <{}>", file.string(), document.document_element().name());
    }
    ReadChildren(document, file, depth);
  }

  void ReadChildren(pugi::xml_node parent, const fs::path& file, int depth) {
    constexpr int kMaxDepth = 16;
    if (depth > kMaxDepth)
      Fail("{}: includes nest more than {} deep; does it include itself?", file.string(), kMaxDepth);
    for (const pugi::xml_node node : parent.children()) {
      const std::string_view tag = node.name();
      if (tag == "property") ReadProperty(node);
      if (tag == "configuration") ReadChildren(node, file, depth + 1);
      if (tag.ends_with(":include")) ReadInclude(node, file, depth + 1);
    }
  }

  void ReadInclude(pugi::xml_node include, const fs::path& file, int depth) {
    std::string_view target = include.attribute("href").value();
    if (target.starts_with("file:")) target.remove_prefix(target.find(':') + 1);
    const fs::path included = file.parent_path() / target;
    const pugi::xml_node fallback =
        include.find_child([](pugi::xml_node child) { return std::string_view(child.name()).ends_with(":fallback"); });
    if (fallback && !std::ifstream(included)) return ReadChildren(fallback, file, depth);
    ReadFile(included, depth);
  }

  void ReadProperty(pugi::xml_node property) {
    const std::optional<std::string> name = FindPart(property, "name");
    const std::string value = FindPart(property, "value").value_or("");
    if (!name || value.empty() || final_.contains(*name)) return;  // To Hadoop an empty value is none.
    settings_.Set(*name, value);
    if (FindPart(property, "final") == "true") final_.insert(*name);
  }

  Settings settings_;
  std::set<std::string> final_;
};

// Hadoop's ${name}, ${env.NAME} and ${env.NAME:-default}, and Hive's ${env:NAME} and ${system:name}.
std::optional<std::string> FindSiteVariable(const std::string& name, const Settings& settings) {
  if (name.starts_with("env.") || name.starts_with("env:")) {
    const size_t mark = name.find(":-");
    std::optional<std::string> value = FindEnvironmentVariable(name.substr(4, mark - 4));
    return mark != std::string::npos && value.value_or("").empty() ? name.substr(mark + 2) : value;
  }
  const std::string plain = name.substr(name.find(':') + 1);
  return settings.Has(plain) ? settings.Find(plain) : FindSystemProperty(plain);
}

std::string Expand(const std::string& value, const Settings& settings) {
  try {
    return ExpandVariables(value, [&](const std::string& name) { return FindSiteVariable(name, settings); }).text;
  } catch (const Error&) {
    return value;  // As in Hadoop, a circular setting harms only those who use it.
  }
}

}  // namespace

SiteFolders SiteFolders::FromEnvironment() {
  return {.hadoop = FindEnvironmentVariable("HADOOP_CONF_DIR").value_or(""),
          .hbase = FindEnvironmentVariable("HBASE_CONF_DIR").value_or(""),
          .hive = FindEnvironmentVariable("HIVE_CONF_DIR").value_or("")};
}

Settings LoadSiteFiles(const SiteFolders& folders, const Settings& overrides) {
  SiteReader reader;
  reader.ReadFolder(folders.hadoop, "HADOOP_CONF_DIR", "core-site.xml");
  reader.ReadFolder(folders.hbase, "HBASE_CONF_DIR", "hbase-site.xml");
  reader.ReadFolder(folders.hive, "HIVE_CONF_DIR", kHiveSite);
  Settings written = std::move(reader).Take();
  written.Override(overrides);

  Settings settings = overrides;
  for (const auto& [name, value] : written.Entries()) {
    if (!overrides.Has(name)) settings.Set(name, Expand(value, written));
  }
  return settings;
}

}  // namespace forager
