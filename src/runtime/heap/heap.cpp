#include "runtime/heap/heap.h"

#include <sys/mman.h>

#include <cstring>

namespace belay::runtime {
namespace {

/// Takes the span's first word of free slots at or after `word`.
bool takeWord(HeapCache::Stock& stock, Span& span, std::uint64_t word) {
  const SizeClass& shape = kSizeClasses[span.sizeClass];
  for (; word * 64 < shape.slotCount; ++word) {
    if (loadRelaxed(span.freeSlots[word]) == 0) continue;
    stock = {__atomic_exchange_n(&span.freeSlots[word], 0, __ATOMIC_ACQUIRE), span.start() + word * 64 * shape.slotSize,
             span.firstRecord + word * 64, &span};
    return true;
  }
  return false;
}

Span* nextSpan(unsigned sizeClass) {
  if (Span* span = spansWithRoom[sizeClass]) {
    spansWithRoom[sizeClass] = span->next;
    return span;
  }
  Span* span = takeSpan(kChunkSize);
  if (span != nullptr) formatSlots(*span, sizeClass);
  return span;
}

/// The heap is reserved without commitment, so ask the kernel whether it would have granted this much.
bool systemWouldGrant(std::uint64_t size) {
  if (size < 256 * MiB) return true;
  const long probe = systemCall(SYS_mmap, 0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return probe > 0 && systemCall(SYS_munmap, probe, size) == 0;
}

}  // namespace

bool anyCodeTracksLosses;
constinit std::atomic<std::uint64_t> quarantinedBytes;
Span* spansWithRoom[kSizeClassCount];

bool refill(HeapCache::Stock& stock, unsigned sizeClass) {
  if (stock.span != nullptr &&
      takeWord(stock, *stock.span, (stock.record.number() - stock.span->firstRecord.number()) / 64 + 1)) {
    return true;
  }
  const Locked locked(heapLock);
  if (stock.span != nullptr) stock.span->owned = false;
  stock.span = nextSpan(sizeClass);
  if (stock.span == nullptr) return false;
  stock.span->owned = true;
  return takeWord(stock, *stock.span, 0);
}

Address allocateLarge(std::uint64_t size, std::uint64_t alignment, Origin origin, Contents contents) {
  if (size >= kHeapSpace.size() || alignment >= kHeapSpace.size() || !systemWouldGrant(size)) return 0;
  Address start = 0;
  bool dirty = false;
  {
    const Locked locked(heapLock);
    Span* span = takeSpan(size + 1 + (alignment > kChunkSize ? alignment : 0));
    if (span == nullptr) return 0;
    formatLarge(*span, size);
    start = roundUp(span->start(), alignment);
    span->firstRecord[Lane::Identity] = std::bit_cast<std::uint64_t>(origin);
    span->firstRecord[Lane::Stamp] = 0;
    span->firstRecord.setBounds(start, start + size);
    dirty = span->dirty;
  }
  if (contents == Contents::Unset) fillFreshPart({start, start + size});
  if (contents == Contents::SetZeroes && dirty) markSet(start, size);
  if ((contents == Contents::Zeroes || contents == Contents::SetZeroes) && dirty) std::memset(at<void>(start), 0, size);
  return start;
}

void fillFreshPart(Range part) { (arenas[2].space.contains(part.start) ? fillFreshLazily : fillFresh)(part); }

void releaseLarge(HeapCache& cache, Span& span) {
  const Range range = span.range();
  clearGranules(range);  // in case it was a stack
  dropNotes(range);
  const Locked locked(heapLock);
  span.freed = true;
  mapLarge(span);
  if (mainArena().space.contains(range.start)) {
    cache.freedBytes += range.size();
  } else {
    discardPages(span);
    cache.freedBytes += range.size() / 256;  // only its addresses and their tables are held
  }
}

void moveContents(Address to, Address from, std::uint64_t size) {
  copyNotes(to, from, size);
  std::uint64_t moved = 0;
  if (!mainArena().space.contains(to) && !mainArena().space.contains(from)) {
    const std::uint64_t pages = roundDown(size, kOwnPagesSize);
    const int flags = MREMAP_MAYMOVE | MREMAP_FIXED | MREMAP_DONTUNMAP;
    if (systemCall(SYS_mremap, from, pages, pages, flags, to) == static_cast<long>(to)) {
      moved = pages;
    } else if (pages != 0) {
      resetPages({to, to + pages});  // a failed move may have unmapped the target
    }
  }
  std::memcpy(at<void>(to + moved), at<void>(from + moved), size - moved);
}

}  // namespace belay::runtime
