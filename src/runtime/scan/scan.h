// The scan that lets freed slots be used again. It reads every live block and every root once, and a freed block
// that nothing points to becomes reusable; so a stale pointer never meets a new block.
#pragma once

#include "runtime/threads/thread.h"

namespace belay::runtime {

/// A thread adds up this much before it tells the others.
inline constexpr std::uint64_t kFreedBytesBatch = 128 * KiB;

void scanIfDue(Thread& thread);

/// To be called before an allocation, when the caller holds no pointer of its own to a freed block.
[[gnu::always_inline]] inline void accountForFreed(Thread& thread) {
  if (thread.heap.freedBytes >= kFreedBytesBatch) [[unlikely]] {
    scanIfDue(thread);
  }
}

}  // namespace belay::runtime
