// Allocation and checked release, for every function of the malloc family and every form of new and delete.
#pragma once

#include <cerrno>

#include "runtime/findings/finding.h"
#include "runtime/findings/fuzzing.h"
#include "runtime/leaks/stamps.h"
#include "runtime/leaks/watcher.h"
#include "runtime/results/heap_profile.h"
#include "runtime/scan/scan.h"
#include "runtime/threads/callers.h"
#include "runtime/threads/traces.h"

namespace belay::runtime {

struct Request {
  std::uint64_t size;
  std::uint64_t alignment = 0;  ///< A power of two, where the caller states one.
  Allocator allocator = Allocator::Malloc;
  bool zeroed = false;
  bool isFilledByCaller = false;
};

/// Returns null and sets errno if there is no room.
[[gnu::always_inline]] inline void* allocateBlock(Thread& thread, const Request& request, TraceId trace) {
  accountForFreed(thread);
  if (isWatcherWanted) [[unlikely]] {
    startWatcherFor(trace);
  }
  const bool statesAlignment = request.allocator != Allocator::Malloc && request.alignment != 0;
  const Origin stated{
      .allocator = request.allocator,
      .alignmentWidth = statesAlignment ? static_cast<std::uint64_t>(std::bit_width(request.alignment)) : 0,
      .trace = static_cast<std::uint32_t>(trace)};
  const auto origin = std::bit_cast<Origin>(std::bit_cast<std::uint64_t>(stated) | thread.remarksAtBirth);
  Contents contents = request.zeroed ? Contents::Zeroes : Contents::Any;
  if (anyCodeTracksUnset && !request.isFilledByCaller) {
    contents = request.zeroed ? Contents::SetZeroes : Contents::Unset;
  }
  const Address start =
      allocate(thread.heap, request.size, std::max<std::uint64_t>(request.alignment, kHeapAlignment), origin, contents);
  if (start == 0) [[unlikely]] {
    errno = ENOMEM;
    return nullptr;
  }
  if (profilesHeap) [[unlikely]] {
    countAllocation(trace, request.size);
  }
  if (fuzzer.allocated != nullptr) [[unlikely]] {
    fuzzer.allocated(at<void>(start), request.size);
  }
  return at<void>(start);
}

[[gnu::always_inline]] inline void* allocateBlock(const Request& request, CallPoint caller) {
  Thread& thread = self();
  return allocateBlock(thread, request, captureTrace(thread, caller));
}

/// What a release says about its block.
struct Release {
  static constexpr std::uint64_t kUnstated = UINT64_MAX;

  const char* operation;
  Allocator allocator = Allocator::Malloc;
  std::uint64_t size = kUnstated;
  std::uint64_t alignment = 0;
};

/// Reports what is wrong with the release, and returns the live block that it should free anyway, if any.
[[gnu::cold]] std::optional<Record> examineRelease(Address pointer, Release how, CallPoint caller);

/// Whether a `delete` expression may run its destructors. If not, it has been reported.
[[gnu::cold]] bool mayDestroy(Address object, Provenance provenance, bool readsLength, const abi::Site& site,
                              CallPoint caller);

/// Returns the record of the live block to free. `pointer` is not null.
[[gnu::always_inline]] inline std::optional<Record> checkRelease(Address pointer, const Release& how,
                                                                 CallPoint caller) {
  if (kHeapSpace.contains(pointer) && loadRelaxed(chunkOf(pointer).flags) == 0) [[likely]] {
    const Record record = recordAt(pointer);
    if (record.start() == pointer && isLive(record)) [[likely]] {
      const Origin origin = Origin::of(record);
      if (origin.allocator == how.allocator && origin.alignment() == how.alignment &&
          (how.size == Release::kUnstated || how.size == record.end() - pointer)) [[likely]] {
        return record;
      }
    }
  }
  return examineRelease(pointer, how, caller);
}

[[gnu::always_inline]] inline void releaseBlock(void* pointer, const Release& how, CallPoint caller) {
  if (pointer == nullptr) return;
  Thread& thread = self();
  const TraceId trace = captureTrace(thread, caller);
  if (const std::optional<Record> record = checkRelease(addressOf(pointer), how, caller)) {
    const Range block{record->start(), record->end()};
    if (profilesHeap) [[unlikely]] {
      countRelease(Origin::of(*record).traceId(), block.size());
    }
    stampContents(block, trace);
    release(thread.heap, *record, block, trace);
    if (fuzzer.freed != nullptr) [[unlikely]] {
      fuzzer.freed(pointer);
    }
  }
}

}  // namespace belay::runtime
