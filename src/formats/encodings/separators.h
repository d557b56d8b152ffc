// Finds the separators in Hive's text.
#pragma once

#include <emmintrin.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

namespace forager::formats {

inline __m128i Load16(const char* from) { return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from)); }

// A bit for each of the 64 bytes from `offset` that equals `byte`. Nothing outside `text` is read: a load that would
// pass its end is moved back.
[[gnu::always_inline]] inline uint64_t MatchBlock(std::string_view text, size_t offset, char byte) {
  uint64_t matches = 0;
  if (text.size() < 16) {
    for (size_t i = text.size(); i > offset; --i) matches = 2 * matches + (text[i - 1] == byte ? 1 : 0);
    return matches;
  }
  const __m128i wanted = _mm_set1_epi8(byte);
#pragma GCC unroll 4
  for (size_t i = 0; i < 64; i += 16) {
    const size_t from = std::min(offset + i, text.size() - 16);
    const __m128i bytes = Load16(text.data() + from);
    matches |= static_cast<uint64_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, wanted))) >> (offset + i - from) << i;
  }
  return matches;
}

// Calls `visit` with each part of `text`, of which there is at least one. A separator after `escape` is not one.
template <typename Visit>
[[gnu::always_inline]] inline void ForEachPart(std::string_view text, char separator, std::optional<char> escape,
                                               Visit visit) {
  size_t start = 0;
  const auto cut = [&](size_t end) {
    visit(std::string_view(text.data() + start, end - start));
    start = end + 1;
  };
  if (!escape || text.find(*escape) == std::string_view::npos) {
    for (size_t offset = 0; offset < text.size(); offset += 64) {
      for (uint64_t bits = MatchBlock(text, offset, separator); bits != 0; bits &= bits - 1) {
        cut(offset + std::countr_zero(bits));
      }
    }
  } else {
    for (size_t i = 0; i < text.size(); ++i) {
      if (text[i] == separator) {
        cut(i);
      } else if (text[i] == escape) {
        ++i;
      }
    }
  }
  cut(text.size());
}

// The offset of the first separator, or npos.
inline size_t FindSeparator(std::string_view text, char separator, std::optional<char> escape) {
  if (!escape) return text.find(separator);
  for (size_t i = 0; i < text.size(); i += text[i] == *escape ? 2 : 1) {
    if (text[i] == separator) return i;
  }
  return std::string_view::npos;
}

// The offset of the first `a` or `b`, or npos.
inline size_t FindEither(std::string_view text, char a, char b) {
  size_t i = 0;
  for (; i + 16 <= text.size(); i += 16) {
    const __m128i bytes = Load16(text.data() + i);
    const __m128i found =
        _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(a)), _mm_cmpeq_epi8(bytes, _mm_set1_epi8(b)));
    if (const auto bits = static_cast<unsigned>(_mm_movemask_epi8(found))) return i + std::countr_zero(bits);
  }
  for (; i < text.size(); ++i) {
    if (text[i] == a || text[i] == b) return i;
  }
  return std::string_view::npos;
}

inline size_t CountByte(std::string_view text, char byte) {
  const __m128i wanted = _mm_set1_epi8(byte);
  size_t count = 0;
  while (text.size() >= 16) {
    __m128i counts = _mm_setzero_si128();  // one byte for each lane, so it takes 255 rounds
    for (size_t rounds = std::min<size_t>(text.size() / 16, 255); rounds > 0; --rounds, text.remove_prefix(16)) {
      counts = _mm_sub_epi8(counts, _mm_cmpeq_epi8(Load16(text.data()), wanted));
    }
    const __m128i sums = _mm_sad_epu8(counts, _mm_setzero_si128());
    count += _mm_extract_epi16(sums, 0) + _mm_extract_epi16(sums, 4);
  }
  return count + std::ranges::count(text, byte);
}

// From the start of `part` to the end of `whole`, which holds it.
inline std::string_view RestFrom(std::string_view part, std::string_view whole) {
  return {part.data(), whole.data() + whole.size()};
}

}  // namespace forager::formats
