#include "types/java_zones.h"

#include <absl/time/clock.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <string>

#include "base/text.h"
#include "types/zones.h"

namespace forager {
namespace {

// By minutes east of UTC, as Java 8 reads them today.
constexpr std::pair<int, std::string_view> kClockNames[] = {
    {-660, "NUST,NUT,SDT,SST"},
    {-600, "CKHST,CKT,HDT,HST,TAHST,TAHT,Hawaii Standard Time"},
    {-570, "MARST,MART"},
    {-540, "AKST,GAMST,GAMT"},
    {-480, "AKDT,PST,Pacific Standard Time"},
    {-420, "MST,PDT,Mountain Standard Time,Pacific Daylight Time"},
    {-360, "CST,GALST,GALT,MDT,Central Standard Time,Mountain Daylight Time"},
    {-300, "ACT,CDT,COST,COT,EASST,ECST,ECT,EST,PEST,PET,PETST,PETT,Eastern Standard Time,Central Daylight Time"},
    {-240, "AMST,AMT,AST,BOST,BOT,CLT,EDT,GYST,GYT,PYT,VEST,VET,Eastern Daylight Time"},
    {-210, "NST"},
    {-180, "ADT,ARST,ART,BRST,BRT,CLST,FKST,FKT,GFST,GFT,PMST,PYST,ROTST,ROTT,SRST,SRT,UYST,UYT"},
    {-150, "NDT"},
    {-120, "FNST,FNT,PMDT,WGT"},
    {-60, "AZOT,CVST,CVT,EGT,WGST"},
    {0, "AZOST,EGST,GHST,GMT,UTC,WET,Coordinated Universal Time,Greenwich Mean Time"},
    {60, "BST,CET,MET,WAST,WAT,WEST,British Summer Time,Central European Time"},
    {120, "CAST,CAT,CEST,EET,IST,MEST,SAST,Central European Summer Time"},
    {180, "EAST,EAT,EEST,IDT,MSD,MSK,SYOST,SYOT,TRST,TRT"},
    {210, "IRDT,IRST"},
    {240, "AZST,AZT,GDT,GEST,GET,GST,MUST,MUT,REST,RET,SAMST,SAMT,SCST,SCT"},
    {270, "AFST,AFT"},
    {300, "AQTST,AQTT,MAWST,MAWT,MVST,MVT,ORAST,ORAT,PKST,PKT,QYZST,QYZT,TFST,TFT,TJST,TJT,TMST,TMT,UZST,UZT"},
    {300, "VOSST,VOST,YEKST,YEKT"},
    {330, "India Standard Time"},
    {345, "NPST,NPT"},
    {360, "ALMST,ALMT,BDST,BDT,BTST,BTT,IOST,IOT,KGST,KGT,OMSST,OMST,QOSST,QOST,XJDT,XJT"},
    {390, "CCST,CCT,MMST,MMT"},
    {420, "CXST,CXT,DAVST,DAVT,HOVST,HOVT,ICST,ICT,KRAST,KRAT,NOVST,NOVT,WIB,WIST"},
    {480, "AWDT,AWST,BNST,BNT,CHOST,CHOT,CIST,HKST,HKT,IRKST,IRKT,MYST,MYT,SGST,SGT,ULAST,ULAT"},
    {480, "China Standard Time,Hong Kong Time,Singapore Time"},
    {525, "ACWDT,ACWST"},
    {540, "EIST,JDT,JST,KDT,KST,PWST,PWT,TLST,TLT,WIT,WITA,YAKST,YAKT,Japan Standard Time,Korea Standard Time"},
    {570, "ACDT,ACST"},
    {600, "AEST,CHUST,CHUT,CHDT,CHST,DDUST,DDUT,PGST,PGT,VLAST,VLAT"},
    {630, "LHST"},
    {660, "AEDT,KOSST,KOST,LHDT,MAGST,MAGT,NCST,NCT,NFT,PONST,PONT,SAKST,SAKT,SBST,SBT,SREDT,SRET,VUST,VUT"},
    {720, "ANAST,ANAT,FJST,FJT,GILST,GILT,MHST,MHT,NFST,NRST,NRT,NZST,TVST,TVT,WAKST,WAKT,WFST,WFT"},
    {765, "CHAST"},
    {780, "NZDT,PHOST,PHOT,TKST,TKT,TOST,TOT,WSDT,WSST"},
    {825, "CHADT"},
    {840, "LINST,LINT"},
};

// In upper case, with their seconds east of UTC.
std::map<std::string, int, std::less<>> AllClockNames() {
  std::map<std::string, int, std::less<>> all;
  for (const auto& [minutes, names] : kClockNames) {
    for (const std::string_view name : SplitAt(names, ',')) all.emplace(ToUpper(name), minutes * 60);
  }
  // Each half year since 1970, so that a name has the last meaning that it had here.
  for (absl::Time time = absl::UnixEpoch(); time < absl::Now(); time += absl::Hours(182 * 24 + 15)) {
    const absl::TimeZone::CivilInfo clock = MachineZone().At(time);
    if (const auto known = all.find(ToUpper(clock.zone_abbr)); known != all.end()) known->second = clock.offset;
  }
  return all;
}

bool HasOffset(std::string_view name, std::string_view prefix) {
  return name.starts_with(prefix) && name.find_first_of("+-") == prefix.size();
}

bool MayBeName(std::string_view name) {
  constexpr size_t kLongest = 40;
  return name.size() > 1 && name.size() <= kLongest && std::isupper(static_cast<unsigned char>(name[0])) != 0 &&
         !HasOffset(name, "GMT") && !HasOffset(name, "UTC");
}

}  // namespace

std::optional<absl::TimeZone> FindRegion(std::string_view name) {
  constexpr std::string_view kOfThreeLetters[] = {"CET", "EET", "GMT", "MET", "PRC", "ROK", "UCT", "UTC", "WET"};
  if (!MayBeName(name) || (name.size() == 3 && std::ranges::count(kOfThreeLetters, name) == 0)) return std::nullopt;
  return TryZone(std::string(name));
}

absl::TimeZone ZoneOrUtc(std::string_view name) {
  const bool is_offset = HasOffset(name, "GMT") && name.find_first_not_of("0123456789:", 4) == std::string_view::npos;
  if (!is_offset && !MayBeName(name) && name != "local") return absl::UTCTimeZone();
  if (const std::optional<absl::TimeZone> zone = TryZone(std::string(name))) return *zone;
  const bool has_zones = is_offset || TryZone("US/Pacific");  // Some systems package the older names apart.
  return has_zones ? absl::UTCTimeZone() : FindZone(std::string(name));
}

std::optional<int> TakeClockName(std::string_view& text) {
  constexpr size_t kLongest = 30;
  static const auto kNames = AllClockNames();
  thread_local std::string start;
  start.assign(text.substr(0, kLongest));
  for (char& c : start) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  std::optional<int> offset;
  const std::string_view whole = text;
  for (auto entry = kNames.lower_bound(std::string_view(start).substr(0, 3));
       entry != kNames.end() && entry->first <= start; ++entry) {
    if (!start.starts_with(entry->first)) continue;
    offset = entry->second;
    text = whole.substr(entry->first.size());
  }
  return offset;
}

}  // namespace forager
