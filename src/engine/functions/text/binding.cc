#include "engine/functions/text/binding.h"

#include "base/text.h"
#include "engine/functions/coercion.h"
#include "formats/encodings/printed.h"

namespace forager::engine {

std::vector<Scalar> ArgumentsAs(Call& call, std::initializer_list<TypeKind> kinds) {
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const TypeKind kind = kinds.begin()[std::min(i, kinds.size() - 1)];
    Scalar& argument = call.arguments[i];
    argument = kind == TypeKind::kString ? AsText(std::move(argument)) : Cast(std::move(argument), {kind});
  }
  return std::move(call.arguments);
}

Scalar WithPadding(Scalar value) {
  if (value.type.kind != TypeKind::kChar) return value;
  Kernel pad = Writing([type = value.type](Vectors in, size_t row, std::string& text) {
    formats::AppendPrimitive(text, in[0], row, type);
  });
  return Apply("padded", {TypeKind::kString}, Arguments(std::move(value)), std::move(pad));
}

void StoreTexts(Vector& lists, size_t row, std::span<const std::string_view> texts) {
  const size_t first = GrowList(lists, texts.size());
  ListAt(lists, row) = {first, texts.size()};
  Vector& items = ListItems(lists);
  for (size_t i = 0; i < texts.size(); ++i) StoreBytes(items, first + i, texts[i]);
}

void CheckTextSize(std::string_view function, size_t size) {
  if (size > kMostTextBytes) Fail("{} would make a text of {}, over 128 MB", function, Counted(size, "byte"));
}

Scalar TupleOfTexts(Call& call, Kernel fill) {
  std::vector<std::string> names;
  for (size_t i = 0; i + 1 < call.arguments.size(); ++i) names.push_back(fmt::format("c{}", i));
  std::vector<Type> fields(names.size(), {TypeKind::kString});
  return Apply(call.name, Type::Array(Type::Struct(std::move(names), std::move(fields))), AsTexts(call),
               [fill = std::move(fill)](Vectors in, size_t count, Vector& out) {
                 GrowList(out, count);
                 for (size_t row = 0; row < count; ++row) ListAt(out, row) = {row, 1};
                 fill(in, count, ListItems(out));
               });
}

}  // namespace forager::engine
