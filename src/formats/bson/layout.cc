#include "formats/bson/layout.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "formats/bson/item.h"

namespace forager::formats::bson {
namespace {

// From the path of a column or field, in lower case, to text.
using Rules = std::map<std::string, std::string, std::less<>>;

Rules ParseRules(const Settings& properties, std::string_view property) {
  const std::string json = properties.Get(property);
  if (Trim(json).empty()) return {};
  return WithContext(property, [&] {
    const Item parsed = Item::FromJson(StrictJson(json));
    if (parsed.tag != Tag::kDocument) Fail(R"({} is not an object, such as {{"id": "_id"}})", Quote(json));
    Rules rules;
    ForEachField(parsed.View(), [&](std::string_view key, Value value) {
      if (value.tag != Tag::kString || value.Text().empty() || value.Text().find('\0') != std::string_view::npos) {
        Fail("the value for {} must be a name in quotes", Quote(key));
      }
      const auto [rule, is_new] = rules.emplace(ToLower(Trim(key)), value.Text());
      if (!is_new && rule->second != value.Text()) Fail("{} is given twice, with different values", Quote(key));
    });
    return rules;
  });
}

Path ExactPath(std::string_view dotted) {
  Path path;
  for (const std::string_view key : SplitAt(dotted, '.')) path.push_back({std::string(key)});
  return path;
}

bool StartsWith(const Path& path, const Path& start) {
  return path.size() > start.size() && std::equal(start.begin(), start.end(), path.begin(), [](auto& a, auto& b) {
           return a.exact ? a.key == b.key : EqualsIgnoreCase(a.key, b.key);
         });
}

Form ParseForm(const Place& place, std::string_view word) {
  constexpr std::pair<std::string_view, Form> kForms[] = {{"string", Form::kText},
                                                          {"objectId", Form::kObjectId},
                                                          {"uuid", Form::kUuid},
                                                          {"decimal", Form::kDecimal},
                                                          {"json", Form::kJson}};
  if (!place.type.IsText()) Fail("{} names {}, which is not a STRING", kTypesProperty, place.name);
  for (const auto& [name, form] : kForms) {
    if (EqualsIgnoreCase(name, Trim(word))) return form;
  }
  Fail("{} gives {} the type {}; use objectId, uuid, decimal, json or string", kTypesProperty, place.name, Quote(word));
}

class Placer {
 public:
  explicit Placer(const Settings& properties)
      : paths_(ParseRules(properties, kMappingProperty)), forms_(ParseRules(properties, kTypesProperty)) {}

  // `parent` and `base`, the path of the nearest ARRAY or MAP, start at the document.
  Place Field(std::string name, std::string_view key, const Type& type, const Path& parent, const Path& base) {
    Place place{.name = std::move(name), .type = type};
    names_.push_back(place.name);
    Path path = parent;
    path.push_back({std::string(key), /*exact=*/key == "_id" || ToUpper(key) == key});
    if (const auto rule = paths_.find(place.name); rule != paths_.end()) {
      place.mapped = true;
      path = ExactPath(rule->second);
    } else if (const std::optional<Path> implied = Implied(place.name, path)) {
      path = *implied;
    }
    if (!StartsWith(path, base)) {
      Fail("{} puts {} at {}, but it is part of the items of {}; map it to a path below that", kMappingProperty,
           place.name, Dotted(path), Dotted(base));
    }
    place.path.assign(path.begin() + std::ssize(base), path.end());
    Complete(place, path, base);
    return place;
  }

  std::vector<std::string> UnusedRules() const {
    const std::set<std::string_view> known(names_.begin(), names_.end());
    std::vector<std::string> remarks;
    for (const auto& [property, rules] : {std::pair(kMappingProperty, &paths_), std::pair(kTypesProperty, &forms_)}) {
      for (const auto& [name, value] : *rules) {
        if (known.contains(name)) continue;
        remarks.push_back(fmt::format("{} names {}, which is no column{}", property, name, DidYouMean(name, names_)));
      }
    }
    return remarks;
  }

 private:
  void Complete(Place& place, const Path& path, const Path& base) {
    const Type& type = place.type;
    if (type.kind == TypeKind::kUnion) Fail("{} is a UNIONTYPE, which BSON lacks; declare it STRING", place.name);
    if (type.kind == TypeKind::kStruct) {
      for (size_t i = 0; i < type.children.size(); ++i) {
        const std::string& key = type.field_names[i];
        place.parts.push_back(Field(place.name + "." + key, key, type.children[i], path, base));
      }
    } else if (!type.IsPrimitive()) {
      Complete(place.parts.emplace_back(Place{.name = place.name, .type = type.children.back()}), path, path);
    } else if (const auto rule = forms_.find(place.name); rule != forms_.end()) {
      place.form = ParseForm(place, rule->second);
    }
  }

  // The rules for the parts of `name` say where it lies, if they agree: a.b to x.y puts a at x.
  std::optional<Path> Implied(const std::string& name, const Path& usual) const {
    std::map<std::string, Path> candidates;
    for (auto rule = paths_.lower_bound(name + "."); rule != paths_.end() && rule->first.starts_with(name + ".");
         ++rule) {
      Path path = ExactPath(rule->second);
      if (StartsWith(path, usual)) return Path(path.begin(), path.begin() + std::ssize(usual));
      const auto deeper = static_cast<size_t>(std::ranges::count(rule->first.substr(name.size()), '.'));
      if (path.size() <= deeper) continue;
      path.resize(path.size() - deeper);
      candidates[Dotted(path)] = path;
    }
    return candidates.size() == 1 ? std::optional(candidates.begin()->second) : std::nullopt;
  }

  Rules paths_;
  Rules forms_;
  std::vector<std::string> names_;
};

// Calls visit(path, step) for each step from the document to `place` and to its fields.
void ForEachStep(Place& place, const std::function<void(const std::string&, Step&)>& visit) {
  std::string path;
  for (Step& step : place.path) visit(path += "." + step.key, step);
  if (place.type.kind != TypeKind::kStruct) return;
  for (Place& part : place.parts) ForEachStep(part, visit);
}

// Columns that share a field see the same one, so it stands for any letter case if it does so for one of them.
void ShareSpellings(std::vector<Place>& columns) {
  std::set<std::string> loose;
  for (Place& column : columns) {
    ForEachStep(column, [&](const std::string& path, const Step& step) {
      if (!step.exact) loose.insert(path);
    });
  }
  for (Place& column : columns) {
    ForEachStep(column, [&](const std::string& path, Step& step) { step.exact = !loose.contains(path); });
  }
}

// The values that `documents` have at `step`, which takes their spelling if they have just one.
std::vector<Value> Follow(Step& step, const std::vector<Value>& documents) {
  std::map<std::string_view, std::vector<Value>> spellings;
  for (const Value document : documents) {
    if (document.tag != Tag::kDocument) continue;
    ForEachField(document, [&](std::string_view key, Value value) {
      if (step.exact ? key == step.key : EqualsIgnoreCase(key, step.key)) spellings[key].push_back(value);
    });
  }
  if (spellings.size() == 1) step.key = spellings.begin()->first;
  return spellings[step.key];
}

void ImitatePlace(Place& place, const std::vector<Value>& bases) {
  std::vector<Value> values = bases;
  for (Step& step : place.path) values = Follow(step, values);
  if (place.type.IsText() && place.form == Form::kText && std::ranges::count(values, Tag::kObjectId, &Value::tag) > 0) {
    place.form = Form::kObjectIdIfHex;
  }
  const auto is_uuid = [](Value value) { return value.tag == Tag::kBinary && value.Subtype() == kUuidSubtype; };
  if (place.type.IsText() && place.form == Form::kText && !values.empty() && std::ranges::all_of(values, is_uuid))
    place.form = Form::kUuid;
  std::vector<Value> items;
  for (const Value value : values) {
    if (value.HasFields()) ForEachField(value, [&](std::string_view, Value item) { items.push_back(item); });
  }
  for (Place& part : place.parts) ImitatePlace(part, place.type.kind == TypeKind::kStruct ? bases : items);
}

}  // namespace

Layout Layout::Of(const std::vector<Column>& columns, const Settings& properties) {
  const std::string zone(Trim(properties.Get(kZoneProperty)));
  Layout layout{.zone = zone.empty() ? MachineZone() : FindZone(zone),
                .write_nulls = properties.GetBool(kNullsProperty, true)};
  Placer placer(properties);
  for (const Column& column : columns)
    layout.columns.push_back(placer.Field(column.name, column.name, column.type, {}, {}));
  ShareSpellings(layout.columns);
  layout.remarks = placer.UnusedRules();
  return layout;
}

void Layout::Imitate(const std::vector<std::string>& documents) {
  std::vector<Value> values;
  std::ranges::transform(documents, std::back_inserter(values), AsDocument);
  for (Place& column : columns) ImitatePlace(column, values);
}

Settings WithRunDefaults(const Settings& properties, const Settings& settings) {
  Settings all;
  for (const auto& [name, value] : settings.Entries()) {
    if ((name.starts_with("mongo.") || name.starts_with("bson.")) && name != "mongo.uri") all.Set(name, value);
  }
  all.Override(properties);
  return all;
}

std::string Dotted(const Path& path) {
  std::vector<std::string> keys;
  std::ranges::transform(path, std::back_inserter(keys), &Step::key);
  return Join(keys, ".");
}

bool IsObjectIdStruct(const Type& type) {
  if (type.kind != TypeKind::kStruct || type.children.size() != 2) return false;
  const size_t oid = type.field_names[0] == "oid" ? 0 : 1;
  return type.field_names[oid] == "oid" && type.children[oid].IsText() && type.field_names[1 - oid] == "bsontype" &&
         type.children[1 - oid].IsInteger();
}

}  // namespace forager::formats::bson
