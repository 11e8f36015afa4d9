// Which live blocks can be reached. All of this needs `heapLock`.
#pragma once

#include "runtime/leaks/stamps.h"
#include "runtime/scan/roots.h"

namespace belay::runtime {

template <typename Visit>
void forEachLiveBlock(Visit visit) {
  for (Arena& arena : arenas) {
    arena.forEachSpan([&visit](const Span& span) {
      if (span.use != SpanUse::Slots && span.use != SpanUse::Large) return;
      for (std::uint32_t slot = 0; slot < (span.use == SpanUse::Slots ? kSizeClasses[span.sizeClass].slotCount : 1);
           ++slot) {
        if (isLive(span.firstRecord + slot)) visit(span.firstRecord + slot);
      }
    });
  }
}

inline Range contentsOf(Record record) { return {record.start(), std::max(record.start(), record.end())}; }
inline bool isReached(Record record) { return isMarked({record.start(), record.start() + 1}); }

/// A `Sink` that marks the blocks that it is given, and keeps the new ones for `followPointers`.
void reachOffsets(std::span<const std::uint64_t> offsets);
void reach(Record record);

/// Reaches all that the kept blocks lead to. `reader` has `reachOffsets` as its sink. The first that are kept get
/// `remark`.
void followPointers(MemoryReader& reader, std::uint64_t remark = 0);

}  // namespace belay::runtime
