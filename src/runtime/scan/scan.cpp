#include "runtime/scan/scan.h"

#include <cerrno>
#include <utility>

#include "runtime/platform/modules.h"
#include "runtime/scan/marks.h"
#include "runtime/scan/pause.h"
#include "runtime/scan/roots.h"

namespace belay::runtime {
namespace {

constexpr std::uint64_t kSmallestBudget = 6 * MiB;

/// The next scan is due when this much has been freed. It follows what a scan reads, which bounds the time that
/// scanning takes for each byte freed, and the memory that freed blocks hold.
std::atomic<std::uint64_t> budget{kSmallestBudget};

void markFromSlots(const Span& span, MemoryReader& reader) {
  const SizeClass& shape = kSizeClasses[span.sizeClass];
  for (std::uint64_t first = 0; first < shape.slotCount; first += 64) {
    std::uint64_t live = 0;
    const std::uint64_t count = std::min<std::uint64_t>(shape.slotCount - first, 64);
    for (std::uint64_t slot = 0; slot < count; ++slot) {
      live |= std::uint64_t{isLive(span.firstRecord + (first + slot))} << slot;
    }
    const Address base = span.start() + first * shape.slotSize;
    while (live != 0) {
      const std::uint64_t begin = std::countr_zero(live);
      const std::uint64_t end = begin + std::countr_one(live >> begin);
      reader.readHeap({base + begin * shape.slotSize, base + end * shape.slotSize});
      live &= live + (live & -live);
    }
  }
}

void markFromLiveBlocks(MemoryReader& reader) {
  for (Arena& arena : arenas) {
    arena.forEachSpan([&reader](const Span& span) {
      if (span.use == SpanUse::Slots) markFromSlots(span, reader);
      if (span.use != SpanUse::Large || !isLive(span.firstRecord)) return;
      reader.readHeap({span.firstRecord.start(), span.firstRecord.start() + span.size});
    });
  }
}

/// Makes the unmarked freed slots reusable, and returns how many slots are now free to take.
std::uint64_t sweepSlots(Span& span) {
  const SizeClass& shape = kSizeClasses[span.sizeClass];
  std::uint64_t available = 0;
  for (std::uint64_t first = 0; first < shape.slotCount; first += 64) {
    const std::uint64_t count = std::min<std::uint64_t>(shape.slotCount - first, 64);
    std::uint64_t freed = 0;
    for (std::uint64_t slot = 0; slot < count; ++slot) {
      const Record record = span.firstRecord + (first + slot);
      freed |= std::uint64_t{Vacancy::awaitsScan(record)} << slot;
    }
    const Address base = span.start() + first * shape.slotSize;
    for (std::uint64_t rest = freed; rest != 0; rest &= rest - 1) {
      const std::uint64_t slot = std::countr_zero(rest);
      if (isMarked({base + slot * shape.slotSize, base + (slot + 1) * shape.slotSize})) {
        freed &= ~(std::uint64_t{1} << slot);
        continue;
      }
      const Record record = span.firstRecord + (first + slot);
      Vacancy vacancy = Vacancy::of(record);
      vacancy.reusable = 1;
      vacancy.putIn(record);
    }
    std::uint64_t& word = span.freeSlots[first / 64];
    available += std::popcount(freed != 0 ? __atomic_or_fetch(&word, freed, __ATOMIC_RELEASE) : loadRelaxed(word));
  }
  return available;
}

void sweep() {
  Span** tails[kSizeClassCount];
  for (unsigned sizeClass = 0; sizeClass < kSizeClassCount; ++sizeClass) tails[sizeClass] = &spansWithRoom[sizeClass];
  for (Arena& arena : arenas) {
    arena.forEachSpan([&tails](Span& span) {
      if (span.use == SpanUse::Large && span.freed && !isMarked(span.range())) retireSpan(span);
      if (span.use != SpanUse::Slots) return;
      const std::uint64_t available = sweepSlots(span);
      if (span.owned || available == 0) return;
      if (available == kSizeClasses[span.sizeClass].slotCount) {
        retireSpan(span);
      } else {
        *tails[span.sizeClass] = &span;
        tails[span.sizeClass] = &span.next;
      }
    });
  }
  for (Span** tail : tails) *tail = nullptr;
}

[[gnu::noinline]] void scanBelow(Address stackPointer) {
  std::uint64_t bytesRead = 0;
  forgetEndedThreads();
  {
    const OthersPaused paused(Pause::Running, markOffsets);
    MemoryReader reader(MemoryReader::Search::Everywhere, markOffsets);
    if (!reader.readRoots(stackPointer)) {
      forEachDataSegment([](Range segment) { findPointers(segment, markOffsets); });
      if (self().stack.contains(stackPointer)) findPointers({stackPointer, self().stack.end}, markOffsets);
    }
    markFromLiveBlocks(reader);
    bytesRead = reader.bytesRead;
    sweep();
  }
  clearMarks();
  // The sweep's work follows the size of the heap, however little of it is live.
  const std::uint64_t heapSize = mainArena().top - mainArena().space.start;
  budget = std::max({kSmallestBudget, bytesRead, heapSize / 8});
  gatherFreeSpans(2 * budget);
}

}  // namespace

void scanIfDue(Thread& thread) {
  const std::uint64_t freed = std::exchange(thread.heap.freedBytes, 0);
  if (quarantinedBytes.fetch_add(freed) + freed < budget.load()) return;
  const SignalsBlocked blocked;
  const Locked locked(heapLock);
  if (quarantinedBytes.load() < budget.load()) return;
  const int savedErrno = errno;
  __builtin_unwind_init();  // puts the caller's registers in this frame
  scanBelow(stackPointer());
  wipeDeadStack();
  quarantinedBytes = 0;
  errno = savedErrno;
}

}  // namespace belay::runtime
