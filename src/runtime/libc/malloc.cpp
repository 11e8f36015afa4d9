// The malloc family, with glibc's behaviour at the edges.
#include <malloc.h>

#include <cstdlib>
#include <cstring>

#include "abi/entry_points.h"
#include "runtime/checks/heap_calls.h"
#include "runtime/libc/ownership.h"
#include "runtime/platform/linkage.h"

using namespace belay::runtime;

namespace {

constexpr std::uint64_t kImpossible = UINT64_MAX / 2;

std::uint64_t product(std::size_t count, std::size_t size) {
  std::uint64_t total = 0;
  return __builtin_mul_overflow(count, size, &total) ? kImpossible : total;
}

/// The block always moves, so that a pointer kept across the call is found out.
[[gnu::always_inline]] inline void* reallocate(void* pointer, std::uint64_t size, CallPoint caller) {
  if (earlierHeap.realloc != nullptr) [[unlikely]] {
    return earlierHeap.realloc(pointer, size);
  }
  Thread& thread = self();
  const TraceId trace = captureTrace(thread, caller);
  const std::optional<Record> record =
      pointer != nullptr ? checkRelease(addressOf(pointer), {"realloc"}, caller) : std::nullopt;
  if (!record) return allocateBlock(thread, {size}, trace);
  const Range old{record->start(), record->end()};
  void* fresh = nullptr;
  // The program never has both blocks.
  const TraceId born = Origin::of(*record).traceId();
  if (profilesHeap) countRelease(born, old.size());
  if (size != 0) {
    fresh = allocateBlock(thread, {.size = size, .isFilledByCaller = true}, trace);
    if (fresh == nullptr) {
      if (profilesHeap) countRelease(born, old.size(), true);
      return nullptr;
    }
    const std::uint64_t kept = std::min(size, old.size());
    if (anyCodeTracksUnset) {
      if (size > kept) fillFreshPart({addressOf(fresh) + kept, addressOf(fresh) + size});
      belay::abi::belay_copyUnset(Provenance::ByValue, addressOf(fresh), Provenance::ByValue, old.start, kept);
    }
    moveContents(addressOf(fresh), old.start, kept);
    (*record)[Lane::Successor] = addressOf(fresh);
    (*record)[Lane::Identity] |= kMoved;
    if (hasRemark(*record, kIgnored)) addRemark(heapRecordAt(addressOf(fresh)), kIgnored);
  }
  if (size < old.size()) stampContents({old.start + size, old.end}, trace);
  release(thread.heap, *record, old, trace);
  if (fuzzer.freed != nullptr) fuzzer.freed(pointer);
  return fresh;
}

void* allocateAligned(std::size_t alignment, std::size_t size, CallPoint caller) {
  if (alignment > kImpossible + 1) {
    errno = EINVAL;
    return nullptr;
  }
  if (earlierHeap.memalign != nullptr) return earlierHeap.memalign(alignment, size);
  return allocateBlock({size, std::bit_ceil(alignment)}, caller);
}

}  // namespace

// Weak, so that a static program may bring its own.
#define BELAY_ALLOCATOR extern "C" BELAY_EXPORT [[gnu::weak]]

BELAY_ALLOCATOR void* malloc(std::size_t size) noexcept {
  return earlierHeap.malloc != nullptr ? earlierHeap.malloc(size) : allocateBlock({size}, BELAY_CALLER());
}

BELAY_ALLOCATOR void* calloc(std::size_t count, std::size_t size) noexcept {
  if (earlierHeap.calloc != nullptr) return earlierHeap.calloc(count, size);
  return allocateBlock({.size = product(count, size), .zeroed = true}, BELAY_CALLER());
}

BELAY_ALLOCATOR void free(void* pointer) noexcept {
  earlierHeap.free != nullptr ? earlierHeap.free(pointer) : releaseBlock(pointer, {"free"}, BELAY_CALLER());
}

BELAY_ALLOCATOR void* realloc(void* pointer, std::size_t size) noexcept {
  return reallocate(pointer, size, BELAY_CALLER());
}

BELAY_ALLOCATOR void* memalign(std::size_t alignment, std::size_t size) noexcept {
  return allocateAligned(alignment, size, BELAY_CALLER());
}

BELAY_ALLOCATOR void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return allocateAligned(alignment, size, BELAY_CALLER());
}

BELAY_ALLOCATOR int posix_memalign(void** result, std::size_t alignment, std::size_t size) noexcept {
  if (alignment < sizeof(void*) || !std::has_single_bit(alignment)) return EINVAL;
  void* block = allocateAligned(alignment, size, BELAY_CALLER());
  if (block == nullptr) return ENOMEM;
  dropNote(addressOf(result));
  markSet(addressOf(result), sizeof block);
  *result = block;
  return 0;
}

BELAY_ALLOCATOR void* valloc(std::size_t size) noexcept { return allocateAligned(kPageSize, size, BELAY_CALLER()); }

BELAY_ALLOCATOR void* pvalloc(std::size_t size) noexcept {
  return allocateAligned(kPageSize, roundUp(std::min(size, kImpossible), kPageSize), BELAY_CALLER());
}

BELAY_ALLOCATOR std::size_t malloc_usable_size(void* pointer) noexcept {
  if (earlierHeap.usableSize != nullptr) return earlierHeap.usableSize(pointer);
  if (!kHeapSpace.contains(addressOf(pointer))) return 0;
  const Record record = heapRecordAt(addressOf(pointer));
  if (record.start() != addressOf(pointer) || !isLive(record)) return 0;
  addRemark(record, kMeasured);
  return record.end() - record.start();
}
