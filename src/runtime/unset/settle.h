// Brings the shadow up to date with what plain code has written. Thread-safe and signal-safe.
//
// A byte whose pattern has gone is set. Plain code may also have written the pattern's own byte, so those within
// `kBlur` of a changed byte, or of a pointer that plain code was given, become doubtful.
#pragma once

#include "runtime/records/shadow.h"
#include "runtime/unset/holder.h"

namespace belay::runtime {

inline constexpr std::uint64_t kBlur = 8;

/// Afterwards the shadow of these bytes, which the holder holds, is true. Its neighbours' may be updated too.
void settle(const Holder& holder, Range bytes);

/// Whether each byte that is flagged is fresh or seen, and has its pattern. False if it would have to read another
/// page.
[[gnu::always_inline]] inline bool isIntact(Range bytes) {
  if (bytes.start % kPageSize + roundUp(bytes.size(), 16) > kPageSize) return false;
  const __m128i pattern =
      _mm_set1_epi32(static_cast<int>(std::rotr(abi::kFillPattern, static_cast<int>(bytes.start % 4 * 8))));
  const std::uint8_t* shadow = shadowOf(bytes.start);
#pragma nounroll
  for (std::uint64_t done = 0; done < bytes.size(); done += 16) {
    const __m128i codes = loadBytes(shadow + done);
    const auto is = [codes](std::uint8_t code) {
      return _mm_cmpeq_epi8(codes, _mm_set1_epi8(static_cast<char>(code)));
    };
    const __m128i fine =
        is(kSet) | ((is(kFresh) | is(kSeen)) & _mm_cmpeq_epi8(loadBytes(at<char>(bytes.start + done)), pattern));
    const unsigned good = std::countr_one(static_cast<unsigned>(_mm_movemask_epi8(fine)));
    if (good < 16) return done + good >= bytes.size();
  }
  return true;
}

/// Plain code is about to get the pointer, and may write near it or near a pointer that it finds there.
void handOver(Provenance provenance, Address pointer);

/// The unset bits of up to eight bytes. `flags` are `abi::LoadFlag`s.
std::uint64_t unsetBitsAt(const Holder& holder, Range bytes, std::uint32_t flags);

/// The first run of bytes that are unset, up to `longest` of it, or an empty range. Where `ignoresSpareBits`, a byte
/// that is partly set is taken for the last of some bit-fields, and the rest of its word for their padding.
Range firstUnsetRun(const Holder& holder, Range bytes, bool ignoresSpareBits, std::uint64_t longest = UINT64_MAX);

}  // namespace belay::runtime
