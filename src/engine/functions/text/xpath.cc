// Values out of XML text, by XPath 1.0.
#include <absl/strings/str_replace.h>

#include <pugixml.hpp>

#include "base/text.h"
#include "engine/functions/coercion.h"
#include "engine/functions/text/binding.h"
#include "engine/functions/text/characters.h"
#include "types/big_decimal.h"
#include "types/scalars.h"

namespace forager::engine {
namespace {

using enum TypeKind;

// Makes a tree what Hive's paths see: names lack their prefixes, attributes are sorted, and adjacent texts are one.
class Normalizer : public pugi::xml_tree_walker {
 public:
  bool for_each(pugi::xml_node& node) override {
    if (node.type() == pugi::node_element) {
      SortAttributes(node);
      DropPrefix(node);
      for (const pugi::xml_attribute attribute : node.attributes()) DropPrefix(attribute);
    } else if (IsText(node) && IsText(node.next_sibling())) {
      std::string text = node.value();
      for (pugi::xml_node next; IsText(next = node.next_sibling()); node.parent().remove_child(next))
        text += next.value();
      node.set_value(text);
    }
    return true;
  }

  bool DroppedPrefix() const { return dropped_prefix_; }

 private:
  static bool IsText(pugi::xml_node node) {
    return node.type() == pugi::node_pcdata || node.type() == pugi::node_cdata;
  }

  void DropPrefix(auto named) {
    const char* colon = std::strchr(named.name(), ':');
    if (!colon) return;
    named.set_name(std::string(colon + 1));
    dropped_prefix_ = true;
  }

  // Also drops those that declare namespaces.
  static void SortAttributes(pugi::xml_node element) {
    const auto name = [](pugi::xml_attribute attribute) { return std::string_view(attribute.name()); };
    const auto declares = [&](pugi::xml_attribute attribute) {
      return name(attribute) == "xmlns" || name(attribute).starts_with("xmlns:");
    };
    thread_local std::vector<pugi::xml_attribute> attributes;
    attributes.assign(element.attributes_begin(), element.attributes_end());
    if (std::ranges::is_sorted(attributes, {}, name) && std::ranges::none_of(attributes, declares)) return;
    std::vector<std::pair<std::string, std::string>> sorted;
    for (const pugi::xml_attribute attribute : attributes) {
      if (!declares(attribute)) sorted.emplace_back(attribute.name(), attribute.value());
    }
    std::ranges::sort(sorted);
    element.remove_attributes();
    for (const auto& [key, value] : sorted) element.append_attribute(key).set_value(value);
  }

  bool dropped_prefix_ = false;
};

class XPath {
 public:
  explicit XPath(std::string_view path) : path_(path) {
    try {
      query_ = pugi::xpath_query(path_.c_str());
    } catch (const pugi::xpath_exception& error) {
      Fail("the XPath {} is not valid: {}", Quote(path), ToLower(error.what()));
    }
    const std::string calls = absl::StrReplaceAll(path, {{" ", ""}, {"local-name", ""}});
    const auto has = [&](std::string_view call) { return calls.find(call) != std::string::npos; };
    counts_bytes_ = has("substring(") || has("string-length(") || has("translate(");
    reads_prefixes_ = has("name(") || has("lang(");
  }

  const std::string& Text() const { return path_; }
  const pugi::xpath_query& Query() const { return query_; }

  // The result lasts until the next call.
  pugi::xml_node Load(std::string_view xml) {
    constexpr unsigned kOptions = pugi::parse_default | pugi::parse_ws_pcdata | pugi::parse_comments | pugi::parse_pi;
    const pugi::xml_parse_result result = document_.load_buffer(xml.data(), xml.size(), kOptions, pugi::encoding_utf8);
    if (!result) Fail("{} is not valid XML: {} at byte {}", Quote(xml), ToLower(result.description()), result.offset);
    if (xml.find("<!ENTITY") != std::string_view::npos || xml.find("<!ATTLIST") != std::string_view::npos)
      Fail("forager cannot read the entities or defaults that the XML {} declares", Quote(xml));
    if (counts_bytes_ && !(IsAsciiText(xml) && IsAsciiText(path_) && xml.find("&#") == std::string_view::npos))
      Fail(
          "the XPath {} counts characters, which forager does only in ASCII; use substr, length or translate on its "
          "result",
          Quote(path_));
    Normalizer normalizer;
    document_.traverse(normalizer);
    if (reads_prefixes_ && normalizer.DroppedPrefix())
      Fail("the XPath {} reads prefixes, which forager drops from the XML {}; use local-name()", Quote(path_),
           Quote(xml));
    return document_;
  }

 private:
  std::string path_;
  pugi::xpath_query query_;
  pugi::xml_document document_;
  bool counts_bytes_ = false;  // pugixml does, where XPath counts characters
  bool reads_prefixes_ = false;
};

void StoreNodeValues(const XPath& path, pugi::xml_node root, Vector& out, size_t row) {
  if (path.Query().return_type() != pugi::xpath_type_node_set)
    Fail("the XPath {} gives no nodes; use xpath_string, xpath_double or xpath_boolean", Quote(path.Text()));
  pugi::xpath_node_set nodes = path.Query().evaluate_node_set(root);
  nodes.sort();
  thread_local std::vector<std::string_view> values;
  values.clear();
  for (const pugi::xpath_node& found : nodes) {
    if (found.attribute()) values.emplace_back(found.attribute().value());
    if (found.node().type() > pugi::node_element) values.emplace_back(found.node().value());
  }
  StoreTexts(out, row, values);
}

// pugixml would print a number with too few digits.
void StoreText(const XPath& path, pugi::xml_node root, Vector& out, size_t row) {
  if (path.Query().return_type() != pugi::xpath_type_number)
    return StoreBytes(out, row, path.Query().evaluate_string(root));
  std::string text;
  AppendDouble(text, path.Query().evaluate_number(root));
  const std::optional<BigDecimal> number = BigDecimal::Parse(text);
  StoreBytes(out, row, number ? number->Stripped().Text() : text);
}

using Store = void (*)(const XPath& path, pugi::xml_node root, Vector& out, size_t row);

// An empty text or path gives NULL, or an empty array.
Scalar Evaluating(Call& call, const Type& type, Store store) {
  std::vector<Scalar> arguments = AsTexts(call);
  if (const auto& path = arguments[1].value; path && *path != Constant(std::string()))
    const XPath checked(std::get<std::string>(*path));
  return Apply(call.name, type, std::move(arguments),
               [store, is_array = type.kind == kArray](Vectors in, size_t count, Vector& out) {
                 std::optional<XPath> path;
                 RowByRow([&](Vectors, size_t row, Vector&) {
                   const std::string_view xml = BytesAt(in[0], row);
                   const std::string_view text = BytesAt(in[1], row);
                   if (xml.empty() || text.empty()) return is_array ? StoreTexts(out, row, {}) : SetNull(out, row);
                   if (!path || path->Text() != text) path.emplace(text);
                   store(*path, path->Load(xml), out, row);
                 })(in, count, out);
               });
}

Scalar NodeValues(Call& call) { return Evaluating(call, Type::Array({kString}), StoreNodeValues); }
Scalar Text(Call& call) { return Evaluating(call, {kString}, StoreText); }

Scalar Truth(Call& call) {
  return Evaluating(call, {kBoolean}, [](const XPath& path, pugi::xml_node root, Vector& out, size_t row) {
    Elements<bool>(out)[row] = path.Query().evaluate_boolean(root);
  });
}

template <TypeKind kKind>
Scalar Number(Call& call) {
  const Store store = [](const XPath& path, pugi::xml_node root, Vector& out, size_t row) {
    Elements<double>(out)[row] = path.Query().evaluate_number(root);
  };
  return Cast(Evaluating(call, {kDouble}, store), {kKind});
}

constexpr Function kFunctions[] = {
    {"xpath", "xml, path", NodeValues},
    {"xpath_string", "xml, path", Text},
    {"xpath_boolean", "xml, path", Truth},
    {"xpath_short", "xml, path", Number<kSmallInt>},
    {"xpath_int", "xml, path", Number<kInt>},
    {"xpath_long", "xml, path", Number<kBigInt>},
    {"xpath_float", "xml, path", Number<kFloat>},
    {"xpath_double", "xml, path", Number<kDouble>},
    {"xpath_number", "xml, path", Number<kDouble>},
};

}  // namespace

std::span<const Function> XPathFunctions() { return kFunctions; }

}  // namespace forager::engine
