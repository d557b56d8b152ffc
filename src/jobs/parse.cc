// Text to Nodes.
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "jobs/node.h"
#include "types/scalars.h"

namespace forager::jobs {
namespace {

constexpr size_t kDeepest = 50;

// The library's message goes on to quote the text, which may be a password.
[[noreturn]] void FailSyntax(std::string_view text, size_t offset, std::string_view message) {
  const std::string_view before = text.substr(0, std::clamp<size_t>(offset, 1, text.size() + 1) - 1);
  message = message.substr(0, message.find("; last read"));
  if (const size_t dash = message.find(" - "); dash != std::string_view::npos) message.remove_prefix(dash + 3);
  if (message.starts_with("[json")) message = Trim(text).empty() ? "it is empty" : "a number is too large";
  Fail("line {}, column {}: this is not valid JSON: {}", 1 + std::ranges::count(before, '\n'),
       1 + CountCodePoints(before.substr(before.rfind('\n') + 1)), message);
}

}  // namespace

class Node::Builder : public nlohmann::json_sax<nlohmann::json> {
 public:
  Builder(std::string_view text, Node& root) : text_(text), root_(root) {}

  bool null() override { return Add(Kind::kNull, "null"); }
  bool boolean(bool value) override { return Add(Kind::kBoolean, value ? "true" : "false"); }
  bool number_integer(int64_t value) override { return Add(Kind::kNumber, std::to_string(value)); }
  bool number_unsigned(uint64_t value) override { return Add(Kind::kNumber, std::to_string(value)); }
  bool number_float(double, const std::string& written) override { return Add(Kind::kNumber, written); }
  bool string(std::string& value) override { return Add(Kind::kText, value); }
  bool binary(binary_t&) override { return false; }
  bool start_object(size_t) override { return Add(Kind::kObject, ""); }
  bool start_array(size_t) override { return Add(Kind::kArray, ""); }
  bool end_object() override { return End(); }
  bool end_array() override { return End(); }

  bool key(std::string& name) override {
    key_ = name;
    return true;
  }

  bool parse_error(size_t offset, const std::string&, const nlohmann::json::exception& error) override {
    FailSyntax(text_, offset, error.what());
  }

 private:
  struct Open {
    Node* node;
    std::set<std::string> keys;
  };

  bool Add(Kind kind, std::string text) {
    Node& node = open_.empty() ? root_ : AddChild(open_.back());
    node.kind_ = kind;
    node.text_ = std::move(text);
    if (kind >= Kind::kArray) open_.push_back({&node});
    if (open_.size() > kDeepest) Fail("the JSON nests more than {} levels deep", kDeepest);
    return true;
  }

  Node& AddChild(Open& open) {
    constexpr size_t kLongestPath = 200;
    Node& child = open.node->children_.emplace_back();
    const std::string path = open.node->path_.substr(0, kLongestPath);
    if (open.node->Is(Kind::kArray)) {
      child.path_ = fmt::format("{}[{}]", path, open.node->children_.size() - 1);
      return child;
    }
    child.key_ = key_;
    child.path_ = path.empty() ? key_ : path + "." + key_;
    if (!open.keys.insert(key_).second) child.Refuse("is given twice");
    return child;
  }

  bool End() {
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  Node& root_;
  std::vector<Open> open_;
  std::string key_;
};

Node Node::Parse(std::string_view text, std::string path) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) Fail("the job file is in UTF-16; save it as UTF-8");
  if (text.starts_with("\uFEFF")) text.remove_prefix(3);
  Node root;
  root.path_ = std::move(path);
  Builder builder(text, root);
  nlohmann::json::sax_parse(text, &builder, nlohmann::json::input_format_t::json, /*strict=*/true,
                            /*ignore_comments=*/true);
  return root;
}

}  // namespace forager::jobs
