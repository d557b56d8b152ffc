#include "jobs/node.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "formats/encodings/printed.h"
#include "types/scalars.h"

namespace forager::jobs {
namespace {

std::string_view NameOf(Node::Kind kind) {
  constexpr std::string_view kNames[] = {"null", "true or false", "a number", "text", "an array", "an object"};
  return kNames[static_cast<size_t>(kind)];
}

}  // namespace

void Node::Require(Kind kind) const {
  if (kind_ != kind) Refuse("must be {}, not {}", NameOf(kind), NameOf(kind_));
}

const Node* Node::Misspelt(std::string_view key) const {
  const auto is_near = [&](const Node& member) {
    return !asked_.contains(member.key_) && member.key_.size() < 100 &&
           EditDistance(member.key_, key) <= std::min<size_t>(key.size() / 3 + 1, 2);
  };
  const auto near = std::ranges::find_if(children_, is_near);
  return near == children_.end() ? nullptr : &*near;
}

const Node* Node::Find(std::string_view key) const {
  Require(Kind::kObject);
  asked_.emplace(key);
  const auto member = std::ranges::find(children_, key, &Node::key_);
  return member == children_.end() || member->Is(Kind::kNull) ? nullptr : &*member;
}

const Node& Node::operator[](std::string_view key) const {
  if (const Node* member = Find(key)) return *member;
  if (const Node* near = Misspelt(key)) near->Refuse("is unknown; did you mean {}?", key);
  Refuse("needs the key {}", key);
}

const Node& Node::OrEmpty(std::string_view key) const {
  static const Node kEmpty = Parse("{}");
  const Node* member = Find(key);
  return member != nullptr ? *member : kEmpty;
}

std::span<const Node> Node::Members() const {
  Require(Kind::kObject);
  for (const Node& member : children_) asked_.insert(member.key_);
  return children_;
}

void Node::Ignore(Words keys) const {
  for (const std::string_view key : keys) Find(key);
}

std::span<const Node> Node::Items() const {
  if (!Is(Kind::kArray)) return {this, 1};
  if (children_.empty()) Refuse("is empty");
  return children_;
}

const Node& Node::Object() const {
  if (!Is(Kind::kText)) {
    Require(Kind::kObject);
    return *this;
  }
  if (!embedded_)
    embedded_ =
        std::make_shared<Node>(WithContext(path_, [&] { return Parse(Trim(text_).empty() ? "{}" : text_, path_); }));
  embedded_->Require(Kind::kObject);
  return *embedded_;
}

const std::string& Node::Text() const {
  if (!Is(Kind::kNumber) && !Is(Kind::kBoolean)) Require(Kind::kText);
  return text_;
}

int64_t Node::Integer(int64_t least, int64_t most) const {
  if (!Is(Kind::kText)) Require(Kind::kNumber);
  const std::optional<int64_t> number = ParseInteger(text_);
  if (!number) Refuse("must be a whole number, not {}", Quote(text_));
  if (*number < least) Refuse("must be at least {}, not {}", least, *number);
  if (*number > most) Refuse("must be at most {}, not {}", most, *number);
  return *number;
}

double Node::Real() const {
  if (!Is(Kind::kText)) Require(Kind::kNumber);
  const std::optional<double> number = ParseDouble(text_);
  if (!number || !std::isfinite(*number)) Refuse("must be a number, not {}", Quote(text_));
  return *number;
}

bool Node::Boolean() const {
  if (!Is(Kind::kText)) Require(Kind::kBoolean);
  return Choice({"true", "false"}) == "true";
}

std::string_view Node::Choice(Words words) const {
  for (const std::string_view word : words) {
    if (EqualsIgnoreCase(word, Trim(Text()))) return word;
  }
  Refuse("is {}; forager takes {}", Quote(text_), Join(std::vector<std::string>(words.begin(), words.end()), ", "));
}

std::string Node::Json() const {
  std::string json;
  if (Is(Kind::kText)) formats::AppendJsonString(json, text_);
  if (kind_ <= Kind::kText) return Is(Kind::kText) ? json : text_;
  for (const Node& child : children_) {
    if (!json.empty()) json += ',';
    if (Is(Kind::kObject)) formats::AppendJsonString(json, child.key_);
    json += (Is(Kind::kObject) ? ":" : "") + child.Json();
  }
  return Is(Kind::kObject) ? "{" + json + "}" : "[" + json + "]";
}

std::string Node::Text(std::string_view key, std::string_view fallback) const {
  const Node* member = Find(key);
  return member != nullptr ? member->Text() : std::string(fallback);
}

int64_t Node::Integer(std::string_view key, int64_t fallback, int64_t least) const {
  const Node* member = Find(key);
  return member != nullptr && !(member->Is(Kind::kText) && member->text_.empty()) ? member->Integer(least, INT64_MAX)
                                                                                  : fallback;
}

bool Node::Boolean(std::string_view key, bool fallback) const {
  const Node* member = Find(key);
  return member != nullptr && !(member->Is(Kind::kText) && member->text_.empty()) ? member->Boolean() : fallback;
}

std::string_view Node::Choice(std::string_view key, std::string_view fallback, Words words) const {
  const Node* member = Find(key);
  return member != nullptr && !member->Text().empty() ? member->Choice(words) : fallback;
}

void Node::CheckKeys(std::vector<std::string>& unknown) const {
  if (embedded_) embedded_->CheckKeys(unknown);
  for (const std::string& key : asked_) {
    const Node* near = std::ranges::count(children_, key, &Node::key_) == 0 ? Misspelt(key) : nullptr;
    if (near != nullptr) near->Refuse("is unknown; did you mean {}?", key);
  }
  for (const Node& child : children_) {
    if (!asked_.empty() && !asked_.contains(child.key_)) unknown.push_back(child.path_);
    child.CheckKeys(unknown);
  }
}

}  // namespace forager::jobs
