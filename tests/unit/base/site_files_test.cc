#include "base/site_files.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

#include "base/context.h"
#include "base/error.h"

namespace forager {
namespace {

std::string Property(const std::string& name, const std::string& value, const std::string& more = "") {
  return fmt::format("<property><name>{}</name><value>{}</value>{}</property>\n", name, value, more);
}

class SiteFilesTest : public testing::Test {
 protected:
  // Returns the file's folder.
  std::string Write(const std::string& name, const std::string& properties) {
    const std::filesystem::path path = scratch.Path() + "/" + name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << "\uFEFF<?xml version=\"1.0\"?>\r\n<configuration>\n" << properties << "</configuration>";
    return path.parent_path();
  }

  static void ExpectRefused(const SiteFolders& folders, const std::string& message) {
    EXPECT_THAT([&] { LoadSiteFiles(folders, {}); }, testing::ThrowsMessage<Error>(testing::HasSubstr(message)));
  }

  SpillFolder scratch{testing::TempDir()};
};

TEST_F(SiteFilesTest, LaterFilesWinUnlessAValueIsFinal) {
  const SiteFolders folders = {
      .hadoop = Write("hadoop/core-site.xml", Property("a", "core") + Property("f", "core", "<final>true</final>")),
      .hbase = Write("hbase/hbase-site.xml", Property("a", "hbase") + Property("f", "hbase") + Property("o", "hbase")),
      .hive = Write("hive/hive-site.xml", Property("h", "hive") + Property("a", ""))};
  Write("hbase/hdfs-site.xml", Property("a", "hdfs"));
  Write("hbase/hive-site.xml", Property("stray", "hive"));
  EXPECT_EQ(LoadSiteFiles(folders, {{"o", "flag"}}),
            (Settings{{"a", "hbase"}, {"f", "core"}, {"h", "hive"}, {"o", "flag"}}));
}

TEST_F(SiteFilesTest, ExpandsVariables) {
  setenv("FORAGER_TEST_VARIABLE", "e", 1);
  const std::string folder =
      Write("core-site.xml", Property("a", "${b}/${env.FORAGER_TEST_VARIABLE}/${env.FORAGER_UNSET:-d}/${none}") +
                                 Property("b", "${c}") + Property("loop", "${loop}"));
  const Settings settings = LoadSiteFiles({.hadoop = folder}, {{"c", "flag"}});
  EXPECT_EQ(settings.Get("a"), "flag/e/d/${none}");
  EXPECT_EQ(settings.Get("loop"), "${loop}");
}

TEST_F(SiteFilesTest, ReadsHadoopsOtherForms) {
  Write("more.xml", "<property name='b' value='2'/>");
  const std::string folder = Write(
      "core-site.xml", Property(" a\n", "\n x&amp;<!-- note --><![CDATA[<y>]]> ") +
                           "<xi:include href='more.xml'/><xi:include href='none.xml'><xi:fallback/></xi:include>");
  EXPECT_EQ(LoadSiteFiles({.hadoop = folder}, {}), (Settings{{"a", "x&<y>"}, {"b", "2"}}));
}

TEST_F(SiteFilesTest, NamesWhatIsWrong) {
  ExpectRefused({.hive = scratch.Path() + "/none"}, "HIVE_CONF_DIR is " + scratch.Path() + "/none: no such file");
  ExpectRefused({.hbase = scratch.Path()}, "set it to the folder that holds hbase-site.xml");
  ExpectRefused({.hadoop = Write("bad/core-site.xml", "<property>\n<name>a</nme>")}, "core-site.xml, line 4: the XML");
  ExpectRefused({.hadoop = Write("gap/core-site.xml", "<xi:include href='none.xml'/>")}, "cannot read");
  ExpectRefused({.hadoop = Write("loop/core-site.xml", "<xi:include href='core-site.xml'/>")}, "include itself");
}

}  // namespace
}  // namespace forager
