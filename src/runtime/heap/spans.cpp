#include "runtime/heap/spans.h"
#include "runtime/records/shadow.h"

namespace belay::runtime {
namespace {

constexpr std::uint64_t kSparseSize = 64 * MiB;
constexpr std::uint64_t kSmallHeap = 2 * MiB;  // too small to be worth a huge page
/// With few zero bytes, so that other data is unlikely to look like a packed pointer.
constexpr Address kMainStart = kHeapSpace.start + 0x1d'b700'0000;
constexpr Address kHugeStart = kHeapSpace.start + 512 * GiB;
constexpr Address kSparseStart = kHugeStart + 512 * GiB;

static_assert(kHeapSpace.size() / kChunkSize * sizeof(Span) <= kTableSize);

/// Runs of records, with a free list for each size class and one for large blocks.
class RecordPool {
 public:
  Record take(unsigned list, std::uint64_t count) {
    if (const Record reused = free_[list]; reused != Record()) {
      free_[list] = Record(reused[Lane::Identity]);
      return reused;
    }
    if (count > left_) {
      next_ = takeZone(ZoneUse::Heap);
      left_ = kRecordsPerZone;
      for (const Lane lane : {Lane::Stamp, Lane::NotEnd, Lane::Start, Lane::Identity}) {
        preferHugePages({addressOf(&next_[lane]) + kSmallHeap, addressOf(&next_[lane]) + abi::kLaneSize});
      }
    }
    const Record first = next_;
    next_ = next_ + count;
    left_ -= count;
    return first;
  }

  void giveBack(unsigned list, Record first) {
    first[Lane::Identity] = free_[list].number();
    free_[list] = first;
  }

 private:
  Record free_[kSizeClassCount + 1];
  Record next_;
  std::uint64_t left_ = 0;
};

constinit RecordPool recordPool;

void mapChunks(Range range, Record record) {
  forEachChunkPart(range, [record](Range chunk) { mapChunk(chunk.start, 0, record); });
}

void advisePages(const Arena& arena, Range range) {
  if (&arena == &arenas[2]) return;
  if (&arena == &arenas[0]) range = range.within({arena.space.start + kSmallHeap, arena.space.end});
  preferHugePages(range);
  preferHugePages(shadowOf(range));
}

Arena& arenaFor(std::uint64_t size) {
  if (size < kOwnPagesSize) return mainArena();
  return arenas[size < kSparseSize ? 1 : 2];
}

/// Cuts the free span down to `chunks`, and returns the rest.
Span* split(Span& span, std::uint64_t chunks) {
  Span& rest = (&span)[chunks];
  rest.use = SpanUse::Free;
  rest.dirty = span.dirty;
  rest.chunks = span.chunks - chunks;
  rest.next = span.next;
  span.chunks = chunks;
  return &rest;
}

void gatherFreeSpans(Arena& arena, std::uint64_t keptBytes) {
  Span** tail = &arena.freeSpans;
  Span* previous = nullptr;
  for (Address start = arena.space.start; start < arena.top;) {
    Span& span = spanStartingAt(start);
    start = span.range().end;
    if (span.use != SpanUse::Free) {
      previous = nullptr;
    } else if (previous != nullptr) {
      previous->chunks += span.chunks;
      previous->dirty |= span.dirty;
    } else {
      previous = *tail = &span;
      tail = &span.next;
    }
  }
  *tail = nullptr;
  for (Span* span = arena.freeSpans; span != nullptr; span = span->next) {
    if (!span->dirty) continue;
    if (keptBytes >= kChunkSize && span->range().size() > keptBytes + kOwnPagesSize) {
      span->next = split(*span, keptBytes / kChunkSize);
    }
    if (keptBytes < kChunkSize && span->range().size() >= kOwnPagesSize) {
      zeroSparse(span->range());
      zeroSparse(shadowOf(span->range()));
      span->dirty = false;
    }
    keptBytes -= std::min(keptBytes, span->range().size());
  }
}

}  // namespace

constinit Arena arenas[3] = {
    {{kMainStart, kHugeStart}, kChunkSize, kMainStart, nullptr},
    {{kHugeStart, kSparseStart}, kOwnPagesSize, kHugeStart, nullptr},
    {{kSparseStart, kHeapSpace.end}, kOwnPagesSize, kSparseStart, nullptr},
};
constinit Lock heapLock;

Span* takeSpan(std::uint64_t size) {
  Arena& arena = arenaFor(size);
  size = roundUp(size, arena.unit);
  const std::uint64_t chunks = size / kChunkSize;
  // A bounded search keeps a heap full of small holes from slowing every large allocation.
  int tries = 64;
  for (Span** link = &arena.freeSpans; *link != nullptr && tries-- > 0; link = &(*link)->next) {
    Span& span = **link;
    if (span.chunks < chunks) continue;
    *link = span.chunks == chunks ? span.next : split(span, chunks);
    return &span;
  }
  if (!arena.space.holds(arena.top, size)) return nullptr;
  if (arena.top == arena.space.start) {
    advisePages(arena, arena.space);
    // The runtime's own data has the arena's start, which must not count as a pointer to a block.
    spanStartingAt(arena.top) = {.use = SpanUse::Reserved, .chunks = arena.unit / kChunkSize};
    arena.top += arena.unit;
    return takeSpan(size);
  }
  Span& span = spanStartingAt(arena.top);
  span.chunks = chunks;
  arena.top += size;
  return &span;
}

void retireSpan(Span& span) {
  recordPool.giveBack(span.use == SpanUse::Slots ? span.sizeClass : kSizeClassCount, span.firstRecord);
  mapChunks(span.range(), kUnallocatedRecord);
  span.use = SpanUse::Free;
  span.dirty = mainArena().space.contains(span.start());
}

void gatherFreeSpans(std::uint64_t keptBytes) {
  for (Arena& arena : arenas) gatherFreeSpans(arena, keptBytes);
}

void formatSlots(Span& span, unsigned sizeClass) {
  const SizeClass& shape = kSizeClasses[sizeClass];
  const std::uint64_t records = shape.slotCount + 1;  // the last is for the chunk's tail
  span.use = SpanUse::Slots;
  span.sizeClass = sizeClass;
  span.firstRecord = recordPool.take(sizeClass, records);
  std::fill_n(&span.firstRecord[Lane::NotEnd], records, ~std::bit_cast<std::uint64_t>(Vacancy{.reusable = 1}));
  for (unsigned word = 0; word * 64 < shape.slotCount; ++word) {
    span.freeSlots[word] = ~std::uint64_t{0} >> (64 - std::min(shape.slotCount - word * 64, 64U));
  }
  mapChunk(span.start(), shape.slotScale, span.firstRecord);
}

void formatLarge(Span& span, std::uint64_t size) {
  span.use = SpanUse::Large;
  span.size = size;
  span.freed = false;
  span.firstRecord = recordPool.take(kSizeClassCount, 1);
  mapLarge(span);
}

void mapLarge(const Span& span) { mapChunks(span.range(), span.firstRecord); }

void discardPages(const Span& span) {
  resetPages(span.range());
  resetPages(shadowOf(span.range()));
  advisePages(arenas[span.start() < kSparseStart ? 1 : 2], span.range());
}

}  // namespace belay::runtime
