// The shadow, which says of each byte whether it was ever set; see abi/layout.h.
//
// Plain code writes memory and leaves the shadow as it is. So unset bytes also hold a pattern, and one whose pattern
// has gone is set, whatever its shadow says.
#pragma once

#include <emmintrin.h>

#include <cstring>

#include "runtime/platform/memory.h"

namespace belay::runtime {

/// Any other byte of the shadow is the mask of the unset bits, with no pattern to go by. The codes are masks that
/// bit-fields do not make.
enum ShadowCode : std::uint8_t {
  kSet = 0,
  kFresh = 0xff,     ///< Unset while it holds the pattern's byte for its address.
  kSeen = 0xab,      ///< The same, but plain code may have set some of its bits to what they were.
  kDoubtful = 0xad,  ///< Plain code may have written the pattern's byte. Unset only as part of an impossible value.
  kShifted = 0xb5,   ///< Unset while it holds any of the pattern's bytes.
  kDropped = 0xd5,   ///< Set; see dropped.h.
  kComputed = 0x7f,  ///< The mask for a byte that is unset throughout and holds something else.
};

inline std::uint8_t* shadowOf(Address address) { return at<std::uint8_t>(abi::kShadow + address % abi::kShadowSize); }
inline Range shadowOf(Range range) {
  return {addressOf(shadowOf(range.start)), addressOf(shadowOf(range.start)) + range.size()};
}

/// What more there is to say about the aligned word of eight bytes that the address is in, if its shadow is not zero.
inline std::uint32_t& sideWordOf(Address address) {
  return at<std::uint32_t>(kOriginSpace.start)[address % abi::kShadowSize / 8];
}

/// No sane range is larger, and the shadow's margin covers one that is not.
inline constexpr std::uint64_t kLargestShadowed = abi::kShadowMargin;

inline constexpr std::uint64_t kPatternWord = 0x1'0000'0001UL * abi::kFillPattern;

constexpr std::uint8_t patternAt(Address address) { return abi::kFillPattern >> (address % 4 * 8); }
inline constexpr std::uint8_t kPatternFamily = 0xf4, kPatternFamilyBits = 0xfc;
constexpr bool isOfPattern(std::uint8_t byte) { return (byte & kPatternFamilyBits) == kPatternFamily; }

inline __m128i loadBytes(const void* bytes) { return _mm_loadu_si128(static_cast<const __m128i*>(bytes)); }
inline void storeBytes(void* bytes, __m128i value) { _mm_storeu_si128(static_cast<__m128i*>(bytes), value); }

/// A bit for each of the sixteen bytes that are equal in both.
inline std::uint64_t equalBytes(__m128i bytes, __m128i others) {
  return _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, others));
}
inline std::uint64_t equalBytes(__m128i bytes, std::uint8_t byte) {
  return equalBytes(bytes, _mm_set1_epi8(static_cast<char>(byte)));
}

inline constexpr std::uint64_t kSmallRange = 256;

/// For a long range: a number of bytes that comes within 128 of `cleanPrefix`.
[[clang::preserve_most]] std::uint64_t roughCleanPrefix(Address start, std::uint64_t size);

/// The number of bytes before the first whose shadow is not zero; `size` if there is none.
[[gnu::always_inline]] inline std::uint64_t cleanPrefix(Address start, std::uint64_t size) {
  const std::uint8_t* shadow = shadowOf(start);
  for (std::uint64_t done = size > kSmallRange ? roughCleanPrefix(start, size) : 0; done < size; done += 16) {
    if (const std::uint64_t flagged = equalBytes(loadBytes(shadow + done), kSet) ^ 0xffff; flagged != 0) {
      return std::min(done + __builtin_ctzll(flagged), size);
    }
  }
  return size;
}

/// For up to `kSmallRange` bytes, with no call.
[[gnu::always_inline]] inline void markFewSet(Address start, std::uint64_t size) {
  std::uint8_t* shadow = shadowOf(start);
  const auto bothEnds = [&]<typename Word>(Word zero) {
    std::memcpy(shadow, &zero, sizeof zero);
    std::memcpy(shadow + size - sizeof zero, &zero, sizeof zero);
  };
  if (size >= 16) {
    bothEnds(_mm_setzero_si128());
    for (std::uint64_t done = 16; done + 16 < size; done += 16) {
      storeBytes(shadow + done, _mm_setzero_si128());
      __asm__ volatile("");  // or the loop becomes a call
    }
  } else if (size >= 8) {
    bothEnds(std::uint64_t{0});
  } else if (size >= 4) {
    bothEnds(std::uint32_t{0});
  } else if (size != 0) {
    bothEnds(std::uint8_t{0});
    shadow[size / 2] = 0;
  }
}

/// Makes no page of the shadow resident that was not.
[[clang::preserve_most]] void markManySet(Address start, std::uint64_t size);

[[gnu::always_inline]] inline void markSet(Address start, std::uint64_t size) {
  size <= kSmallRange ? markFewSet(start, size) : markManySet(start, size);
}

/// Gives the bytes the pattern, and marks them as fresh.
void fillFresh(Range range);

/// The same for a heap block, which starts on 16 bytes and has room up to the next such boundary.
[[gnu::always_inline]] inline void fillFreshBlock(Address start, std::uint64_t size) {
  if (size > kSmallRange) {
    fillFresh({start, start + size});
    return;
  }
  std::uint8_t* shadow = shadowOf(start);
  for (std::uint64_t done = 0; done < size; done += 16) {
    storeBytes(at<char>(start + done), _mm_set1_epi32(static_cast<int>(abi::kFillPattern)));
    storeBytes(shadow + done, _mm_set1_epi8(-1));
    __asm__ volatile("");
  }
}

/// The same for pages of their own that have not been touched, at a cost in memory only where they will be.
void fillFreshLazily(Range range);

}  // namespace belay::runtime
