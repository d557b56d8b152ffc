#include "infer/documents.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "formats/bson/layout.h"
#include "formats/bson/text.h"
#include "formats/encodings/printed.h"
#include "hiveql/namer.h"
#include "infer/names.h"
#include "types/scalars.h"

namespace forager::infer {

namespace bson = formats::bson;
using bson::Tag;
using bson::Value;

// All that was met at one path.
struct DocumentShapes::Shape {
  // Below this, values are left as JSON. It bounds the types, and the work.
  static constexpr int kDeepest = 20;
  static constexpr size_t kMostKeys = 5000;

  void Add(Value value, int depth) {
    ++count;
    if (value.IsNull()) return;
    ++tags[value.tag];
    if (value.tag == Tag::kBinary)
      subtypes.insert(value.Subtype() == bson::kUuidSubtype && value.Binary().size() != 16 ? UINT8_MAX
                                                                                           : value.Subtype());
    if (value.tag == Tag::kInt64)
      beyond_double |= value.Integer() > int64_t{1} << 53 || value.Integer() < -(int64_t{1} << 53);
    if (value.tag == Tag::kDate)
      needs_json |= value.Integer() < kFirstDate * kMillisPerDay || value.Integer() > kLastDate * kMillisPerDay;
    if (value.tag == Tag::kDecimal) AddDecimal(value);
    if (!value.HasFields()) return;
    needs_json |= depth == kDeepest;
    if (depth < kDeepest)
      ForEachField(value, [&](std::string_view key, Value part) { PartFor(value.tag, key).Add(part, depth + 1); });
  }

  Shape& PartFor(Tag tag, std::string_view key) {
    if (tag == Tag::kArray) return items ? *items : *(items = std::make_unique<Shape>());
    const auto known = fields.find(key);
    if (known != fields.end()) return known->second;
    Shape& field = fields[std::string(fields.size() < kMostKeys ? key : "")];
    field.order = fields.size();
    return field;
  }

  void AddDecimal(Value value) {
    std::string text;
    bson::AppendText(text, value);
    const size_t exponent_at = std::min(text.find('E'), text.size());
    const size_t point = std::min(text.find('.'), exponent_at);
    const int64_t exponent =
        ParseInteger(std::string_view(text).substr(std::min(exponent_at + 1, text.size()))).value_or(0);
    needs_json |= text.find_first_of("NI") != std::string::npos;
    whole_digits = std::max<int64_t>(whole_digits, point + exponent - (text.starts_with('-') ? 1 : 0));
    scale = std::max<int64_t>(scale, exponent_at - std::min(point + 1, exponent_at) - exponent);
  }

  void Merge(const Shape& other) {
    count += other.count;
    for (const auto& [tag, times] : other.tags) tags[tag] += times;
    subtypes.insert(other.subtypes.begin(), other.subtypes.end());
    beyond_double |= other.beyond_double;
    needs_json |= other.needs_json;
    whole_digits = std::max(whole_digits, other.whole_digits);
    scale = std::max(scale, other.scale);
    if (other.items) PartFor(Tag::kArray, "").Merge(*other.items);
    for (const auto& [key, field] : other.fields) PartFor(Tag::kDocument, key).Merge(field);
  }

  bool HasOnly(std::initializer_list<Tag> allowed) const {
    return std::ranges::all_of(tags, [&](const auto& entry) { return std::ranges::count(allowed, entry.first) > 0; });
  }

  uint64_t count = 0;  // nulls too
  std::map<Tag, uint64_t> tags;
  std::set<uint8_t> subtypes;
  bool beyond_double = false;
  bool needs_json = false;
  int64_t whole_digits = 0;
  int64_t scale = 0;
  std::unique_ptr<Shape> items;
  std::map<std::string, Shape, std::less<>> fields;
  size_t order = 0;  // among its parent's fields
};

namespace {

using Shape = DocumentShapes::Shape;

// A mapping parts paths at dots.
bool IsMappable(std::string_view key) { return !key.empty() && key.find('.') == std::string_view::npos; }

bool IsMap(const Shape& shape) {
  size_t uses = 0;
  size_t like_values = 0;
  for (const auto& [key, field] : shape.fields) {
    if (!IsMappable(key)) return true;
    uses += field.count;
    like_values += LooksLikeValue(key) ? 1 : 0;
  }
  return KeysAreData(shape.fields.size(), like_values, uses, shape.tags.at(Tag::kDocument));
}

class Describer {
 public:
  void Describe(const Shape& root, Table& table) {
    table.columns = Fields(root, "", "");
    Settings& properties = table.storage.serde_properties;
    if (!paths_.empty()) properties.Set(std::string(bson::kMappingProperty), formats::JsonObjectOf(paths_));
    if (!forms_.empty()) properties.Set(std::string(bson::kTypesProperty), formats::JsonObjectOf(forms_));
    if (!left_out_.empty()) table.properties.Set("comment", "no column can hold the fields " + Join(left_out_, ", "));
    if (has_dates_) properties.Set(std::string(bson::kZoneProperty), "UTC");
    if (missing_ > nulls_) properties.Set(std::string(bson::kNullsProperty), "false");
  }

 private:
  // The prefixes are empty, or end with a dot.
  std::vector<Column> Fields(const Shape& shape, const std::string& name_prefix, const std::string& path_prefix) {
    std::vector<std::pair<std::string, const Shape*>> fields;
    for (const auto& [key, field] : shape.fields) {
      // No rule can name a key with a dot. A column finds it only by being called just that.
      if (!key.empty() && (IsMappable(key) || key == ToLower(key))) {
        fields.emplace_back(key, &field);
      } else {
        left_out_.push_back(Quote(key));
      }
    }
    std::ranges::sort(fields, {}, [](const auto& field) { return field.second->order; });
    hiveql::Namer namer;
    std::vector<Column> columns;
    for (const auto& [key, field] : fields) {
      const size_t first_remark = remarks_.size();
      // A column's own name is taken whole, dots and all.
      const std::string name = IsMappable(key) ? namer.NameFor(key) : ToLower(key);
      if (name != key && IsMappable(key)) paths_.emplace_back(name_prefix + name, path_prefix + key);
      missing_ += shape.tags.at(Tag::kDocument) - std::min(field->count, shape.tags.at(Tag::kDocument));
      nulls_ += field->count;
      for (const auto& [tag, times] : field->tags) nulls_ -= times;
      const bool hides_parts = !IsMappable(key) && (field->items || !field->fields.empty());
      Type type = hides_parts ? Text(name, "json") : TypeOf(*field, name_prefix + name, path_prefix + key);
      columns.push_back({name, std::move(type), Join(std::span(remarks_).subspan(first_remark), "; ")});
    }
    return columns;
  }

  Type TypeOf(const Shape& shape, const std::string& name, const std::string& path) {
    if (shape.tags.size() > 1) RemarkOnMixture(shape, name);
    if (shape.needs_json) return Text(name, "json");
    if (shape.HasOnly({Tag::kString})) return {TypeKind::kString};
    if (shape.HasOnly({Tag::kBoolean})) return {TypeKind::kBoolean};
    if (shape.HasOnly({Tag::kInt32, Tag::kInt64, Tag::kDouble, Tag::kDecimal})) return Number(shape, name);
    if (shape.HasOnly({Tag::kObjectId})) return Text(name, "objectId");
    if (shape.HasOnly({Tag::kBinary}) && shape.subtypes == std::set<uint8_t>{0}) return {TypeKind::kBinary};
    if (shape.HasOnly({Tag::kBinary}) && shape.subtypes == std::set{bson::kUuidSubtype}) return Text(name, "uuid");
    if (shape.HasOnly({Tag::kArray}))
      return Type::Array(shape.items ? TypeOf(*shape.items, name, path) : Type{TypeKind::kString});
    if (shape.HasOnly({Tag::kDocument})) return Document(shape, name, path);
    if (shape.HasOnly({Tag::kDate})) {
      has_dates_ = true;
      return {TypeKind::kTimestamp};
    }
    const bool reads_plainly = shape.HasOnly({Tag::kString, Tag::kInt32, Tag::kInt64, Tag::kDouble, Tag::kDecimal,
                                              Tag::kBoolean, Tag::kObjectId, Tag::kDate});
    return reads_plainly ? Type{TypeKind::kString} : Text(name, "json");
  }

  Type Text(const std::string& name, const std::string& form) {
    forms_.emplace_back(name, form);
    return {TypeKind::kString};
  }

  Type Number(const Shape& shape, const std::string& name) {
    constexpr int64_t kLongDigits = 19;
    if (shape.HasOnly({Tag::kInt32})) return {TypeKind::kInt};
    if (shape.HasOnly({Tag::kInt32, Tag::kInt64})) return {TypeKind::kBigInt};
    if (!shape.tags.contains(Tag::kDecimal) && !shape.beyond_double) return {TypeKind::kDouble};
    const int64_t whole_digits = std::max(shape.whole_digits, shape.tags.size() > 1 ? kLongDigits : 0);
    if (shape.tags.contains(Tag::kDouble) || whole_digits + shape.scale > kMaxDecimalPrecision)
      return Text(name, "json");
    return Type::Decimal(kMaxDecimalPrecision, static_cast<int>(shape.scale));
  }

  Type Document(const Shape& shape, const std::string& name, const std::string& path) {
    if (IsMap(shape)) {
      Shape values;
      for (const auto& [key, field] : shape.fields) values.Merge(field);
      return Type::Map({TypeKind::kString}, TypeOf(values, name, path));
    }
    Type record{TypeKind::kStruct};
    for (Column& field : Fields(shape, name + ".", path + ".")) {
      record.field_names.push_back(std::move(field.name));
      record.children.push_back(std::move(field.type));
    }
    return bson::IsObjectIdStruct(record) ? Text(name, "json") : record;
  }

  void RemarkOnMixture(const Shape& shape, const std::string& name) {
    std::vector<std::string> parts;
    parts.reserve(shape.tags.size());
    for (const auto& [tag, times] : shape.tags) parts.push_back(fmt::format("{} {}", WithCommas(times), NameOf(tag)));
    remarks_.push_back(fmt::format("{} has mixed types: {}", name, Join(parts, ", ")));
  }

  std::vector<std::pair<std::string, std::string>> paths_;
  std::vector<std::pair<std::string, std::string>> forms_;
  std::vector<std::string> remarks_;
  std::vector<std::string> left_out_;
  bool has_dates_ = false;
  uint64_t missing_ = 0;
  uint64_t nulls_ = 0;
};

}  // namespace

DocumentShapes::DocumentShapes() : root_(std::make_unique<Shape>()) {}
DocumentShapes::~DocumentShapes() = default;

void DocumentShapes::Add(std::string_view document) { root_->Add(bson::AsDocument(document), 0); }
uint64_t DocumentShapes::Count() const { return root_->count; }
void DocumentShapes::Describe(Table& table) const { Describer().Describe(*root_, table); }

}  // namespace forager::infer
