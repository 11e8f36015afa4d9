#include "runtime/leaks/stamps.h"

#include <sys/syscall.h>

#include "abi/entry_points.h"
#include "runtime/records/dropped.h"
#include "runtime/threads/traces.h"

namespace belay::runtime {
namespace {

constexpr std::uint64_t kLargeRange = MiB;  // from here it pays to leave out the pages that were never touched
constexpr std::uint64_t kHiddenReach = 4 * KiB;

/// Open addressing. When it is full, later throws lose their variable's name and line to another's.
std::uint64_t throws[4096];

[[gnu::noinline, clang::preserve_most]] std::uint32_t withThrow(std::uint32_t stamp) {
  const auto pair = std::bit_cast<std::uint64_t>(Throw{abi::placeIn(stamp), abi::placeIn(threadWords.thrownAt)});
  for (std::uint64_t probe = 0; probe < 64; ++probe) {
    const std::uint32_t place = (hashFinish(pair) + probe) % std::size(throws);
    std::uint64_t owner = 0;
    if (__atomic_compare_exchange_n(&throws[place], &owner, pair, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED) ||
        owner == pair) {
      return abi::stampOf(place, abi::Fate::Thrown);
    }
  }
  return abi::stampOf(abi::placeIn(stamp), abi::Fate::LeftScope);
}

std::uint32_t completed(std::uint32_t stamp) {
  return abi::fateIn(stamp) == abi::Fate::Thrown ? withThrow(stamp) : stamp;
}

[[gnu::always_inline]] inline std::uint64_t timed(std::uint32_t stamp) {
  return (threadWords.clock += abi::kClockTick) | stamp;
}

[[gnu::always_inline]] inline void stampWords(Range words, std::uint64_t stamp, bool mayBeDropped = false) {
  for (Address word = words.start; word + 8 <= words.end; word += 8) {
    Address value = 0;
    __builtin_memcpy(&value, at<void>(word), sizeof value);
    if (kHeapSpace.contains(value) && !(mayBeDropped && isDropped(word))) {
      storeRelaxed(recordAt(value)[Lane::Stamp], stamp);
    }
  }
}

[[gnu::always_inline]] inline bool isGuarded(Address address) {
  return (loadRelaxed(chunkOf(address).runtimeFlags) & kGuarded) != 0;
}

/// Passes over sixteen bytes at a time where their sixth bytes rule a pointer out.
[[gnu::noinline, clang::preserve_most]] void stampMany(Range range, std::uint64_t stamp) {
  if (range.size() > kLargestShadowed) return;
  forEachChunkPart(range, [&](Range part) {
    unsigned char resident[kChunkSize / kPageSize] = {};
    const auto isUntouched = [&] {
      return systemCall(SYS_mincore, roundDown(part.start, kPageSize), part.end - roundDown(part.start, kPageSize),
                        resident) != 0 ||
             equalBytes(loadBytes(resident), 0) == 0xffff;
    };
    // The pages of the largest blocks are all resident, as copies of the pattern; see `fillFreshLazily`.
    if (isGuarded(part.start) ||
        (range.size() >= kLargeRange && (arenas[2].space.contains(part.start) || isUntouched()))) {
      return;
    }
    Address next = roundUp(part.start, 8);
    for (; next + 64 <= part.end; next += 64) {
      __m128i found = _mm_setzero_si128();
      for (unsigned offset = 0; offset < 64; offset += 16) {
        found |= _mm_cmpeq_epi32(_mm_srli_epi64(loadBytes(at<void>(next + offset)), abi::kHeapShift),
                                 _mm_set1_epi64x(abi::kHeapStart >> abi::kHeapShift | ~std::uint64_t{UINT32_MAX}));
      }
      if (_mm_movemask_epi8(found) != 0) stampWords({next, next + 64}, stamp, true);
    }
    stampWords({next, part.end}, stamp, true);
  });
}

}  // namespace

void stampPointersIn(Range range, std::uint32_t stamp) {
  if (range.size() > 128 || (loadRelaxed(chunkOf(range.start).runtimeFlags) & (kGuarded | kHoldsDropped)) != 0) {
    stampMany(range, timed(stamp));
  } else {
    stampWords(range, timed(stamp));
  }
}

Throw throwAt(std::uint32_t place) { return std::bit_cast<Throw>(throws[place % std::size(throws)]); }

}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

void belay_lose(Address value, std::uint32_t stamp) {
  if (kHeapSpace.contains(value)) storeRelaxed(recordAt(value)[Lane::Stamp], timed(completed(stamp)));
}

void belay_loseBytes(Address start, std::uint64_t size, std::uint32_t stamp) {
  const Record holder = recordAt(start);
  if (size < sizeof(Address) || !holder.admits(start, size)) return;  // a faulty write has its own finding
  stampPointersIn({start, start + size}, completed(stamp));
}

void belay_drop(Address start, Address end, std::uint32_t stamp) {
  if (!kHeapSpace.contains(start) || start % sizeof(Address) != 0 || end <= start ||
      !recordAt(start).admits(start, end - start)) {
    return;
  }
  stampWords({start, end}, timed(stamp), true);
  for (Address word = start; word + sizeof(Address) <= end; word += sizeof(Address)) {
    if (kHeapSpace.contains(*at<Address>(word))) markDropped(word);
  }
}

void belay_wipeStack() { wipeDeadStack(6 * KiB); }  // as deep as a signal's frame

void belay_hide(Address value) {
  if (const std::optional<Record> record = liveBlockAt(value)) addRemark(*record, kHidden);
}

void belay_hideBytes(Address start, std::uint64_t size) {
  const Record holder = recordAt(start);
  size = std::min({size, holder.end() - start, kHiddenReach});
  if (!holder.admits(start, 1) || isGuarded(start) ||
      (!isReadableBlock(holder) && (start < stackPointer() || !self().stack.holds(start, size)))) {
    return;
  }
  for (Address next = start; next + sizeof(Address) <= start + size; next += 4) {
    Address value = 0;
    std::memcpy(&value, at<void>(next), sizeof value);
    belay_hide(value);
  }
}

}  // namespace belay::abi
