// The allocator. A freed block keeps its slot and its history until a scan has found no pointer to it.
//
// Each thread takes slots from spans that it owns, in address order. Any thread frees a block by writing its record
// and nothing else: the sweep finds freed slots by their records. Nothing is kept in or beside the blocks.
#pragma once

#include "runtime/heap/spans.h"
#include "runtime/records/notes.h"
#include "runtime/records/shadow.h"

namespace belay::runtime {

/// A thread's stock of free slots. It starts as all zeroes.
struct HeapCache {
  struct Stock {
    std::uint64_t slots;  ///< Bit 0 is the slot at `start`, whose record is `record`.
    Address start;
    Record record;
    Span* span;
  };

  Stock stocks[kSizeClassCount];
  std::uint64_t freedBytes;  ///< Not yet added to `quarantinedBytes`.
};

/// What a new block holds. The last two write its shadow too.
enum class Contents : std::uint8_t { Any, Zeroes, Unset, SetZeroes };

/// What a slot's record takes.
inline constexpr std::uint64_t kRecordBytes = 3 * sizeof(std::uint64_t);

/// Whether any of the program's code stamps blocks.
extern bool anyCodeTracksLosses;

/// Freed since the last scan, weighted by the memory that it holds.
extern std::atomic<std::uint64_t> quarantinedBytes;

/// For each size class, the spans with free slots that no thread owns. Needs `heapLock`.
extern Span* spansWithRoom[kSizeClassCount];

bool refill(HeapCache::Stock& stock, unsigned sizeClass);
Address allocateLarge(std::uint64_t size, std::uint64_t alignment, Origin origin, Contents contents);
void releaseLarge(HeapCache& cache, Span& span);

/// Returns 0 if there is no room. `alignment` is a power of two, at least `kHeapAlignment`.
[[gnu::always_inline]] inline Address allocate(HeapCache& cache, std::uint64_t size, std::uint64_t alignment,
                                               Origin origin, Contents contents) {
  const std::uint64_t slack = alignment - kHeapAlignment;
  if (size >= kLargestSlot || size + slack >= kLargestSlot) [[unlikely]] {
    return allocateLarge(size, alignment, origin, contents);
  }
  const unsigned sizeClass = classFor(size + slack);
  HeapCache::Stock& stock = cache.stocks[sizeClass];
  if (stock.slots == 0 && !refill(stock, sizeClass)) [[unlikely]] {
    return 0;
  }
  const std::uint64_t slot = __builtin_ctzll(stock.slots);
  stock.slots &= stock.slots - 1;
  const Address slotStart = stock.start + slot * kSizeClasses[sizeClass].slotSize;
  const Address start = slack == 0 ? slotStart : roundUp(slotStart, alignment);
  const Record record = stock.record + slot;
  record[Lane::Identity] = std::bit_cast<std::uint64_t>(origin);
  if (anyCodeTracksLosses) record[Lane::Stamp] = 0;
  record.setBounds(start, start + size);
  if (contents == Contents::Unset) fillFreshBlock(start, size);
  if (contents == Contents::SetZeroes) markSet(start, size);
  if (contents == Contents::Zeroes || contents == Contents::SetZeroes) __builtin_memset(at<void>(start), 0, size);
  return start;
}

/// The span that holds an allocated heap address.
inline Span& spanOf(Address address) {
  Span* span = &spanStartingAt(address);
  while (span->use == SpanUse::Free) --span;  // the later chunks of a large block
  return *span;
}

/// The record of the heap slot at the address, even while its block serves as a stack.
inline Record heapRecordAt(Address address) {
  const abi::Chunk& chunk = chunkOf(address);
  if ((loadRelaxed(chunk.flags) & abi::kStack) != 0) [[unlikely]] {
    return spanOf(address).firstRecord;
  }
  return recordIn(chunk, address);
}

/// Frees the live block that has this record and these bounds.
[[gnu::always_inline]] inline void release(HeapCache& cache, Record record, Range block, TraceId trace) {
  Vacancy{.size = block.size() % kChunkSize, .trace = static_cast<std::uint32_t>(trace), .wasUsed = 1}.putIn(record);
  const abi::Chunk& chunk = chunkOf(block.start);
  if (chunk.slotScale == 0 || (loadRelaxed(chunk.flags) & abi::kStack) != 0) [[unlikely]] {
    releaseLarge(cache, spanOf(block.start));
    return;
  }
  if ((loadRelaxed(chunk.runtimeFlags) & kHoldsNotes) != 0) [[unlikely]] {
    dropNotes(block);
  }
  cache.freedBytes += roundDown(block.size(), kHeapAlignment) + kHeapAlignment + kRecordBytes;
}

/// Makes the end of a new block unset.
void fillFreshPart(Range part);

/// Copies a block's contents to its new place, by moving pages where that is quicker. `from` is lost.
void moveContents(Address to, Address from, std::uint64_t size);

}  // namespace belay::runtime
