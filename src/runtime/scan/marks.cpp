// The main arena has a mark for every 16 bytes, and the others have one for each of their units.
#include "runtime/scan/marks.h"
#include "runtime/heap/spans.h"
#include "runtime/records/shadow.h"

#include <immintrin.h>

#include <cstring>
#include <span>
#include "runtime/platform/processor.h"

namespace belay::runtime {
namespace {

constexpr std::uint64_t kUntagged = (std::uint64_t{1} << 48) - 1;
constexpr std::uint64_t kBatch = 512;

std::uint8_t* fineMarks() { return table<std::uint8_t>(Table::Marks); }
std::uint8_t* coarseMarks() { return fineMarks() + kTableSize / 2; }

std::uint64_t offsetOf(Address word) { return (word & kUntagged) - kHeapSpace.start; }

/// Writes the heap offsets among the words to `found`, without a branch that depends on them.
std::uint64_t gatherPlainly(const Address* words, std::uint64_t count, std::uint64_t* found) {
  std::uint64_t kept = 0;
  for (std::uint64_t index = 0; index < count; ++index) {
    found[kept] = offsetOf(loadRelaxed(words[index]));
    kept += found[kept] < kHeapSpace.size() ? 1 : 0;
  }
  return kept;
}

/// For each set of four lanes, the permutation of 32-bit halves that brings them to the front.
alignas(32) constexpr auto kCompress = [] {
  std::array<std::array<std::uint32_t, 8>, 16> permutations{};
  for (unsigned lanes = 0; lanes < permutations.size(); ++lanes) {
    unsigned next = 0;
    for (unsigned half = 0; half < 8; ++half) {
      if ((lanes >> (half / 2) & 1) != 0) permutations[lanes][next++] = half;
    }
  }
  return permutations;
}();

[[gnu::target("avx2,popcnt")]] std::uint64_t gatherWithAvx2(const Address* words, std::uint64_t count,
                                                            std::uint64_t* found) {
  static_assert(std::has_single_bit(kHeapSpace.size()) && kHeapSpace.start % kHeapSpace.size() == 0);
  const __m256i offsetBits = _mm256_set1_epi64x(kHeapSpace.size() - 1);
  const __m256i spaceBits = _mm256_set1_epi64x(kUntagged & ~(kHeapSpace.size() - 1));
  const __m256i heap = _mm256_set1_epi64x(kHeapSpace.start);
  std::uint64_t kept = 0;
  std::uint64_t index = 0;
  for (; index + 4 <= count; index += 4) {
    const __m256i four = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(words + index));
    const unsigned lanes = _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(four & spaceBits, heap)));
    const __m256i permutation = _mm256_load_si256(reinterpret_cast<const __m256i*>(kCompress[lanes].data()));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(found + kept),
                        _mm256_permutevar8x32_epi32(four & offsetBits, permutation));
    kept += __builtin_popcount(lanes);
  }
  return kept + gatherPlainly(words + index, count - index, found + kept);
}

}  // namespace

void findPointers(Range words, Sink sink) {
  const auto gather = hasAvx2() && words.size() >= 64 ? gatherWithAvx2 : gatherPlainly;
  words = {roundUp(words.start, sizeof(Address)), roundDown(words.end, sizeof(Address))};
  while (!words.empty()) {
    static std::uint64_t found[kBatch];
    const std::uint64_t count = std::min(words.size() / sizeof(Address), kBatch);
    if (const std::uint64_t kept = gather(at<Address>(words.start), count, found); kept != 0) sink({found, kept});
    words.start += count * sizeof(Address);
  }
}

void findPointer(Address word, Sink sink) {
  if (const std::uint64_t offset = offsetOf(word); offset < kHeapSpace.size()) sink({&offset, 1});
}

void findPackedPointers(Range bytes, Sink sink) {
  constexpr unsigned kLength = 6;
  static_assert(abi::kHeapShift == 8 * (kLength - 1) + 1);
  for (Address last = bytes.start + kLength - 1; last < bytes.end; ++last) {
    if (last + 16 <= bytes.end &&
        equalBytes(loadBytes(at<char>(last)) & _mm_set1_epi8(~1), kHeapSpace.start >> 40) == 0) {
      last += 15;
      continue;
    }
    Address word = 0;
    std::memcpy(&word, at<char>(last + 1 - kLength), kLength);
    findPointer(word, sink);
  }
}

void markOffsets(std::span<const std::uint64_t> offsets) {
  const Range fine{mainArena().space.start - kHeapSpace.start, mainArena().top - kHeapSpace.start};
  for (const std::uint64_t offset : offsets) {
    if (fine.contains(offset)) [[likely]] {
      fineMarks()[offset / kHeapAlignment / 8] |= 1 << (offset / kHeapAlignment % 8);
    } else if (offset >= mainArena().space.end - kHeapSpace.start) {
      coarseMarks()[offset / kOwnPagesSize] = 1;
    }
  }
}

bool testAndMark(Address address) {
  const bool wasMarked = isMarked({address, address + 1});
  findPointer(address, markOffsets);
  return wasMarked;
}

bool isMarked(Range range) {
  const Range offsets{range.start - kHeapSpace.start, range.end - kHeapSpace.start};
  if (!mainArena().space.contains(range.start)) {
    return std::memchr(coarseMarks() + offsets.start / kOwnPagesSize, 1,
                       roundUp(offsets.size(), kOwnPagesSize) / kOwnPagesSize) != nullptr;
  }
  constexpr std::uint64_t kStride = 56;  // the marks that one unaligned load is sure to reach
  const std::uint64_t end = roundUp(offsets.end, kHeapAlignment) / kHeapAlignment;
  for (std::uint64_t mark = offsets.start / kHeapAlignment; mark < end; mark += kStride) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, fineMarks() + mark / 8, sizeof bits);
    if ((bits >> (mark % 8)) << (64 - std::min(end - mark, kStride)) != 0) return true;
  }
  return false;
}

void clearMarks() {
  std::memset(fineMarks() + (mainArena().space.start - kHeapSpace.start) / kHeapAlignment / 8, 0,
              (mainArena().top - mainArena().space.start) / kHeapAlignment / 8);
  for (const Arena& arena : std::span(arenas).subspan(1)) {
    std::memset(coarseMarks() + (arena.space.start - kHeapSpace.start) / kOwnPagesSize, 0,
                (arena.top - arena.space.start) / kOwnPagesSize);
  }
}

}  // namespace belay::runtime
