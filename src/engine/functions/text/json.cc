// Values out of JSON text.
#include <absl/strings/ascii.h>

#include <charconv>

#include "base/text.h"
#include "engine/functions/text/binding.h"
#include "engine/functions/text/json_document.h"

namespace forager::engine {
namespace {

using Kind = JsonDocument::Kind;
using Value = JsonDocument::Value;

// Null if the text is not valid. A query often asks for many paths in one column, so each row of a batch keeps its
// document for the next call, unless that is large.
const JsonDocument* DocumentAt(Vector& texts, size_t row) {
  constexpr size_t kLargestKept = 4096;
  thread_local std::vector<JsonDocument> documents(kBatchRows + 1);
  if (IsNull(texts, row)) return nullptr;
  const std::string_view text = BytesAt(texts, row);
  JsonDocument& document = documents[text.size() > kLargestKept ? kBatchRows : row % kBatchRows];
  return document.Read(text) ? &document : nullptr;
}

// $, then parts after dots. Of a part Hive takes the first run of the characters that it allows in a key, and every [n]
// and [*]. It ignores the rest.
class JsonPath {
 public:
  explicit JsonPath(std::string_view text) {
    const bool starts_in_array = text.starts_with("$[") || text.starts_with("$.[");
    is_valid_ = text == "$" || text.starts_with("$[") || text.starts_with("$.");
    if (!is_valid_ || text == "$") return;
    root_ = starts_in_array ? Kind::kArray : Kind::kObject;
    for (const std::string_view part : SplitAt(text.substr(text[1] == '.' ? 2 : 1), '.')) {
      const std::string_view key(part.begin(), std::ranges::find_if_not(part, IsKeyCharacter));
      if (key.empty() && !(starts_in_array && steps_.empty())) is_valid_ = false;
      steps_.push_back({std::string(key), IndexesIn(part)});
    }
  }

  // False for NULL.
  bool Append(std::string& out, const JsonDocument& document) {
    if (!is_valid_ || (root_ && root_ != document.KindOf(JsonDocument::kRoot))) return false;
    document_ = &document;
    values_.assign(1, JsonDocument::kRoot);
    is_list_ = false;
    for (const Step& step : steps_) {
      if (!step.key.empty()) FollowKey(step.key);
      for (const uint32_t index : step.indexes) FollowIndex(index);
      if (!step.indexes.empty()) is_list_ = values_.size() > 1;
      if (values_.empty()) return false;
    }
    if (!is_list_) {
      document.AppendText(out, values_.front());
      return document.KindOf(values_.front()) != Kind::kNull;
    }
    for (const Value value : values_) document.AppendJson(out += value == values_.front() ? '[' : ',', value);
    out += ']';
    return true;
  }

 private:
  static constexpr uint32_t kEvery = UINT32_MAX;

  struct Step {
    std::string key;
    std::vector<uint32_t> indexes;
  };

  static bool IsKeyCharacter(char c) {
    return absl::ascii_isalnum(c) || absl::ascii_isspace(c) || c == '_' || c == '-' || c == ':';
  }

  static std::vector<uint32_t> IndexesIn(std::string_view part) {
    std::vector<uint32_t> indexes;
    for (size_t open = 0; (open = part.find('[')) != std::string_view::npos;) {
      part.remove_prefix(open + 1);
      uint32_t index = kEvery - 1;
      const char* end = std::from_chars(part.begin(), part.end(), index).ptr;
      if (part.starts_with("*]")) indexes.push_back(kEvery);
      if (end != part.begin() && end != part.end() && *end == ']') indexes.push_back(std::min(index, kEvery - 1));
    }
    return indexes;
  }

  void AddItems(Value array, uint32_t index) {
    if (document_->KindOf(array) != Kind::kArray) return;
    uint32_t place = 0;
    for (Value item = array + 1; item < document_->After(array) && place <= index; item = document_->After(item)) {
      if (index == kEvery || place++ == index) next_.push_back(item);
    }
  }

  void Advance() {
    values_.swap(next_);
    next_.clear();
  }

  // In a list, the key is looked up in each item, and the arrays found are joined.
  void FollowKey(std::string_view key) {
    if (!is_list_ && document_->KindOf(values_.front()) == Kind::kArray) {
      FollowIndex(kEvery);
      is_list_ = true;
    }
    for (const Value value : values_) {
      const std::optional<Value> member = document_->Member(value, key);
      if (!member) continue;
      is_list_ && document_->KindOf(*member) == Kind::kArray ? AddItems(*member, kEvery) : next_.push_back(*member);
    }
    Advance();
  }

  // The first index of a part picks from the list at hand, and a later one from each of the values picked.
  void FollowIndex(uint32_t index) {
    if (!std::exchange(is_list_, false)) {
      for (const Value value : values_) AddItems(value, index);
    } else if (index == kEvery) {
      return;
    } else if (index < values_.size()) {
      next_.push_back(values_[index]);
    }
    Advance();
  }

  bool is_valid_;
  std::optional<Kind> root_;
  std::vector<Step> steps_;

  const JsonDocument* document_ = nullptr;
  std::vector<Value> values_;
  std::vector<Value> next_;
  bool is_list_ = false;  // the values count as the items of one array
};

Scalar GetJsonObject(Call& call) {
  return Apply(call.name, {TypeKind::kString}, AsTexts(call), [](Vectors in, size_t count, Vector& out) {
    std::string_view path_text;
    JsonPath path(path_text);
    Writing([&](Vectors, size_t row, std::string& text) {
      if (BytesAt(in[1], row) != path_text) path = JsonPath(path_text = BytesAt(in[1], row));
      const JsonDocument* document = DocumentAt(in[0], row);
      return document && path.Append(text, *document);
    })(in, count, out);
  });
}

Scalar JsonTuple(Call& call) {
  return TupleOfTexts(call, [](Vectors in, size_t count, Vector& rows) {
    std::string text;
    for (size_t row = 0; row < count; ++row) {
      const JsonDocument* document = DocumentAt(in[0], row);
      for (size_t i = 1; i < in.size(); ++i) {
        const std::optional<Value> member =
            document && !IsNull(in[i], row) ? document->Member(JsonDocument::kRoot, BytesAt(in[i], row)) : std::nullopt;
        text.clear();
        if (member) document->AppendText(text, *member);
        member ? StoreBytes(Field(rows, i - 1), row, text) : SetNull(Field(rows, i - 1), row);
      }
    }
  });
}

constexpr Function kFunctions[] = {
    {"get_json_object", "json, path", GetJsonObject},
    {"json_tuple", "json, key, [key], ...", JsonTuple, Function::Kind::kTable},
};

}  // namespace

std::span<const Function> JsonFunctions() { return kFunctions; }

}  // namespace forager::engine
