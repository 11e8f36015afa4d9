// Spans: runs of heap chunks that hold either the slots of one size class, or one large block.
//
// All functions that change spans need `heapLock`.
#pragma once

#include "runtime/heap/size_classes.h"
#include "runtime/heap/slot.h"

namespace belay::runtime {

enum class SpanUse : std::uint8_t { Free, Slots, Large, Reserved };

struct Span {
  static constexpr unsigned kWords = kChunkSize / kHeapAlignment / 64;

  SpanUse use;
  std::uint8_t sizeClass;
  bool owned;  ///< A thread allocates from it.
  bool freed;  ///< Its large block has been released.
  bool dirty;  ///< While free: its memory is resident and not zero.
  std::uint64_t chunks;
  std::uint64_t size;  ///< Of a large block.
  Record firstRecord;
  Span* next;                       ///< In its class's list of spans with room, or in its arena's list of free spans.
  std::uint64_t freeSlots[kWords];  ///< A bit for each slot that may be handed out.

  [[nodiscard]] Address start() const { return kHeapSpace.start + (this - table<Span>(Table::Spans)) * kChunkSize; }
  [[nodiscard]] Range range() const { return {start(), start() + chunks * kChunkSize}; }
};

/// The span that starts in the address's chunk.
inline Span& spanStartingAt(Address address) {
  return table<Span>(Table::Spans)[(address - kHeapSpace.start) >> abi::kChunkShift];
}

/// A part of the heap's space. Spans tile it from its start to `top`.
struct Arena {
  Range space;
  std::uint64_t unit;  ///< Spans start and end on multiples of this.
  Address top;
  Span* freeSpans;  ///< In address order.

  template <typename Visit>
  void forEachSpan(Visit visit) {
    for (Address start = space.start; start < top; start = spanStartingAt(start).range().end) {
      visit(spanStartingAt(start));
    }
  }
};

/// Blocks from this size up have pages of their own, which go back to the system with the block.
inline constexpr std::uint64_t kOwnPagesSize = 2 * MiB;

/// For the rest; for such blocks on huge pages; and for blocks so large that programs tend to use them sparsely.
extern Arena arenas[3];
inline Arena& mainArena() { return arenas[0]; }

extern Lock heapLock;

/// Returns a span of at least `size` bytes, or null. It keeps `dirty`; the caller sets its use.
Span* takeSpan(std::uint64_t size);

/// Makes a span free. It is not reused until `gatherFreeSpans` has run.
void retireSpan(Span& span);

/// Joins free spans and lists them, and gives the system the dirty ones beyond the first `keptBytes`.
void gatherFreeSpans(std::uint64_t keptBytes);

/// Gives the span records for its slots, or one for its large block, and maps its chunks to them.
void formatSlots(Span& span, unsigned sizeClass);
void formatLarge(Span& span, std::uint64_t size);

/// Points the chunks of a large span at its record.
void mapLarge(const Span& span);

/// Drops the pages of a span outside the main arena.
void discardPages(const Span& span);

}  // namespace belay::runtime
