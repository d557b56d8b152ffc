#include "formats/encodings/text_primitives.h"

#include <simdutf.h>

#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "types/point.h"
#include "types/scalars.h"
#include "types/vectors.h"

namespace forager::formats {
namespace {

using duckdb::string_t;

// `Read` is bool(std::string_view text, Element& value, Vector& owner), and false for text that is no such value.
template <typename Element, typename Read>
class PrimitiveDecoder : public Decoder {
 public:
  PrimitiveDecoder(Type type, TextOptions options, Read read)
      : type_(std::move(type)), options_(std::move(options)), read_(std::move(read)) {}

  void Decode(std::span<const std::string_view> cells, Vector& out, const OnBadCell& on_bad) override {
    auto* values = Elements<Element>(out);
    for (size_t i = 0; i < cells.size(); ++i) {
      if (IsNullCell(cells[i], options_)) {
        duckdb::FlatVector::Validity(out).SetInvalid(i);
      } else if (!read_(cells[i], values[i], out)) {
        SetNull(out, i);
        if (!IsPaddedNull(cells[i])) on_bad(i, ExplainBadText(cells[i], type_, options_));
      }
    }
  }

 private:
  // One byte that looks like padding is, in HBase, more likely a raw number.
  bool IsPaddedNull(std::string_view cell) const {
    const std::string_view text = options_.in_hbase ? cell : TrimBlanks(cell);
    return !type_.IsText() && (text.empty() || IsNullCell(text, options_));
  }

  Type type_;
  TextOptions options_;
  Read read_;
};

template <typename Element, typename Read>
std::unique_ptr<Decoder> Reading(const Type& type, const TextOptions& options, Read read) {
  return std::make_unique<PrimitiveDecoder<Element, Read>>(type, options, std::move(read));
}

// `parse` gives an optional number, which is bad if an Element cannot hold it.
template <typename Element, typename Parse>
std::unique_ptr<Decoder> Parsing(const Type& type, const TextOptions& options, Parse parse) {
  return Reading<Element>(type, options, [parse = std::move(parse)](std::string_view text, Element& value, Vector&) {
    const auto parsed = parse(text);
    if (!parsed) return false;
    if constexpr (std::is_same_v<Element, duckdb::hugeint_t>) {
      value = ToHugeInt(*parsed);
      return true;
    } else if constexpr (std::is_floating_point_v<Element>) {
      value = *parsed;
      return !std::isinf(value) || text.find("Infinity") != std::string_view::npos;
    } else {
      value = static_cast<Element>(*parsed);
      return value == *parsed;
    }
  });
}

template <typename Parse>
std::unique_ptr<Decoder> ParsingIntegers(const Type& type, const TextOptions& options, Parse parse) {
  switch (MemoryType(type).InternalType()) {
    case duckdb::PhysicalType::INT8:
      return Parsing<int8_t>(type, options, parse);
    case duckdb::PhysicalType::INT16:
      return Parsing<int16_t>(type, options, parse);
    case duckdb::PhysicalType::INT32:
      return Parsing<int32_t>(type, options, parse);
    case duckdb::PhysicalType::INT64:
      return Parsing<int64_t>(type, options, parse);
    default:
      return Parsing<duckdb::hugeint_t>(type, options, parse);
  }
}

std::optional<bool> ParseBoolean(std::string_view text, bool extended) {
  text = TrimBlanks(text);
  if (extended && text.size() == 1) {
    const size_t index = std::string_view("tT1fF0").find(text.front());
    return index == std::string_view::npos ? std::nullopt : std::optional(index < 3);
  }
  if (EqualsIgnoreCase(text, "true")) return true;
  return EqualsIgnoreCase(text, "false") ? std::optional(false) : std::nullopt;
}

// As in Hive, what is not Base64 is taken as it is.
bool ReadBinary(std::string_view text, string_t& value, Vector& owner) {
  string_t room =
      duckdb::StringVector::EmptyString(owner, simdutf::maximal_binary_length_from_base64(text.data(), text.size()));
  const simdutf::result result =
      simdutf::base64_to_binary(text.data(), text.size(), room.GetDataWriteable(), simdutf::base64_default_or_url);
  value = Borrow(result.error == simdutf::SUCCESS ? std::string_view(room.GetData(), result.count) : text);
  return true;
}

void Unescape(std::string_view text, char escape, std::string& out) {
  out.clear();
  for (size_t i = 0; i < text.size(); ++i) {
    char c = text[i];
    if (c == escape && i + 1 < text.size()) {
      c = text[++i];
      if (c == 'n' || c == 'r') c = c == 'n' ? '\n' : '\r';
    }
    out.push_back(c);
  }
}

// Reads text that may be escaped or limited in length.
class TextReader {
 public:
  TextReader(const Type& type, std::optional<char> escape) : kind_(type.kind), length_(type.length), escape_(escape) {}

  bool operator()(std::string_view text, string_t& value, Vector& owner) {
    const bool escaped = escape_ && text.find(*escape_) != std::string_view::npos;
    if (escaped) {
      Unescape(text, *escape_, plain_);
      text = plain_;
    }
    if (kind_ != TypeKind::kString) {
      const std::string_view kept = CutToLength(text, length_);
      if (text.find_first_not_of(' ', kept.size()) != std::string_view::npos) return false;
      text = kind_ == TypeKind::kChar ? kept.substr(0, kept.find_last_not_of(' ') + 1) : kept;
    }
    if (escaped) {
      value = Keep(owner, text);
    } else {
      Point(value, text);
    }
    return true;
  }

 private:
  TypeKind kind_;
  size_t length_;
  std::optional<char> escape_;
  std::string plain_;
};

// Milliseconds from 1970, perhaps with a fraction, within the years 0 to 9999.
std::optional<Int128> ParseMillis(std::string_view text) {
  const std::optional<Int128> nanos = ParseDecimal(text, kMaxDecimalPrecision, 6);
  return nanos && *nanos >= Int128{kFirstDate} * kNanosPerDay && *nanos < Int128{kLastDate + 1} * kNanosPerDay
             ? nanos
             : std::nullopt;
}

}  // namespace

TimestampParser::TimestampParser(const std::vector<std::string>& formats) {
  for (const std::string& format : formats) {
    if (EqualsIgnoreCase(format, "millis")) {
      patterns_.emplace_back();
    } else if (EqualsIgnoreCase(format, "iso8601")) {
      patterns_.emplace_back("yyyy-MM-dd'T'HH:mm:ssX");
      patterns_.emplace_back("yyyy-MM-dd'T'HH:mm:ss.SX");
    } else if (EqualsIgnoreCase(format, "rfc1123")) {
      patterns_.emplace_back("EEE, d MMM yyyy HH:mm:ss z");
    } else {
      WithContext("timestamp.formats", [&] { patterns_.emplace_back(format); });
    }
  }
}

std::optional<Int128> TimestampParser::operator()(std::string_view text) const {
  text = TrimBlanks(text);
  for (const std::optional<DatePattern>& pattern : patterns_) {
    if (!pattern) {
      if (const std::optional<Int128> nanos = ParseMillis(text)) return nanos;
    } else if (const auto parsed = pattern->Parse(text); parsed && parsed->size == text.size()) {
      return parsed->nanos - parsed->offset_seconds.value_or(0) * kNanosPerSecond;
    }
  }
  return ParseTimestamp(text);
}

std::unique_ptr<Decoder> MakePrimitiveDecoder(const Type& type, const TextOptions& options) {
  using Text = std::string_view;
  if (type.kind == TypeKind::kString && !options.escape) {
    return Reading<string_t>(type, options, [](Text text, string_t& value, Vector&) {
      Point(value, text);
      return true;
    });
  }
  if (type.IsText()) return Reading<string_t>(type, options, TextReader(type, options.escape));
  if (type.IsInteger()) return ParsingIntegers(type, options, [](Text text) { return ParseInteger(text); });
  switch (type.kind) {
    case TypeKind::kDecimal:
      return ParsingIntegers(type, options, [precision = type.precision, scale = type.scale](Text text) {
        return ParseDecimal(text, precision, scale);
      });
    case TypeKind::kFloat:
      return Parsing<float>(type, options, &ParseFloat);
    case TypeKind::kDouble:
      return Parsing<double>(type, options, &ParseDouble);
    case TypeKind::kBinary:
      return Reading<string_t>(type, options, &ReadBinary);
    case TypeKind::kDate:
      return Parsing<int32_t>(type, options, &ParseDate);
    case TypeKind::kTimestamp:
      return Parsing<duckdb::hugeint_t>(type, options, TimestampParser(options.timestamp_formats));
    default:
      return Parsing<bool>(type, options,
                           [extended = options.extended_booleans](Text text) { return ParseBoolean(text, extended); });
  }
}

}  // namespace forager::formats
