// Counts the heap's live bytes by time and by call stack, in a file that others may read at any moment.
// Thread-safe and signal-safe. Where threads allocate at once, the peak may be off by those blocks.
#pragma once

#include "runtime/heap/slot.h"

namespace belay::runtime {

extern bool profilesHeap;

/// Blocks from before this do not count. A forked child calls it again.
void startHeapProfile();

[[clang::preserve_most]] void countAllocation(TraceId trace, std::uint64_t size);
[[clang::preserve_most]] void countRelease(TraceId ofAllocation, std::uint64_t size, bool isTakenBack = false);

/// Has the file summed up in one that needs no binaries. As for `runTool`.
void finishHeapProfile();

}  // namespace belay::runtime
