#include "runtime/records/shadow.h"

#include <sys/mman.h>
#include <sys/syscall.h>

#include <bit>
#include <utility>

#include "runtime/platform/processor.h"

namespace belay::runtime {
namespace {

void writePattern(Range range, std::uint32_t pattern) {
  const std::uint32_t phased = std::rotr(pattern, static_cast<int>(range.start % 4 * 8));
  Address next = range.start;
  for (; next + 16 <= range.end; next += 16) storeBytes(at<char>(next), _mm_set1_epi32(static_cast<int>(phased)));
  for (; next < range.end; ++next) *at<std::uint8_t>(next) = pattern >> (next % 4 * 8);
}

/// Covers the pages with private copies of a file that holds the pattern. Returns how many bytes it covered.
std::uint64_t mapPattern(Range pages, std::uint32_t pattern) {
  const std::uint64_t piece = std::clamp<std::uint64_t>(roundUp(pages.size() / 256, MiB), MiB, 64 * MiB);
  const long file = systemCall(SYS_memfd_create, "belay", MFD_CLOEXEC);
  if (file < 0) return 0;
  std::uint32_t page[kPageSize / sizeof pattern];
  std::ranges::fill(page, pattern);
  std::uint64_t written = 0;
  while (written < piece && std::cmp_equal(systemCall(SYS_write, file, page, kPageSize), kPageSize)) {
    written += kPageSize;
  }
  Address next = pages.start;
  while (written == piece && next < pages.end &&
         std::cmp_equal(systemCall(SYS_mmap, next, std::min(piece, pages.end - next), PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file, 0),
                        next)) {
    next = std::min(next + piece, pages.end);
  }
  systemCall(SYS_close, file);
  systemCall(SYS_madvise, pages.start, pages.size(), MADV_DONTDUMP);
  return next - pages.start;
}

[[gnu::always_inline]] inline std::uint64_t countZeroes(const std::uint8_t* bytes, std::uint64_t size) {
  using Words [[gnu::vector_size(128), gnu::aligned(1)]] = std::uint64_t;
  const auto areZero = [bytes](std::uint64_t offset) __attribute__((always_inline)) {
    return __builtin_reduce_or(*reinterpret_cast<const Words*>(bytes + offset)) == 0;
  };
  std::uint64_t done = 0;
  for (; done + sizeof(Words) < size; done += sizeof(Words)) {
    if (!areZero(done)) return done;
  }
  return areZero(size - sizeof(Words)) ? size : done;
}

[[gnu::target("avx2")]] std::uint64_t countZeroesWithAvx2(const std::uint8_t* bytes, std::uint64_t size) {
  return countZeroes(bytes, size);
}

}  // namespace

std::uint64_t roughCleanPrefix(Address start, std::uint64_t size) {
  const std::uint8_t* shadow = shadowOf(start);
  if (*shadow != kSet) return 0;
  return hasAvx2() ? countZeroesWithAvx2(shadow, size) : countZeroes(shadow, size);
}

void markManySet(Address start, std::uint64_t size) {
  if (size > kLargestShadowed) return;
  for (const Address end = start + size; start < end;) {
    start += cleanPrefix(start, end - start);
    const Address stop = std::min(end, roundDown(start, kPageSize) + kPageSize);
    std::memset(shadowOf(start), kSet, stop - start);
    start = stop;
  }
}

void fillFresh(Range range) {
  if (range.size() > kLargestShadowed) return;
  writePattern(range, abi::kFillPattern);
  std::memset(shadowOf(range.start), kFresh, range.size());
}

void fillFreshLazily(Range range) {
  const Range pages{roundUp(range.start, kPageSize), roundUp(range.end, kPageSize)};
  fillFresh({range.start, std::min(pages.start, range.end)});
  if (pages.empty()) return;
  // What the system refuses to map stays zero, and counts as set.
  mapPattern(shadowOf({pages.start, pages.start + mapPattern(pages, abi::kFillPattern)}), UINT32_MAX);
}

}  // namespace belay::runtime
