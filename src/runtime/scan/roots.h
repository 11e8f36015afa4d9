// The memory outside the heap that can hold a pointer: every private mapping that the program can write.
#pragma once

#include "runtime/platform/system.h"

namespace belay::runtime {

/// Marks from the roots, and returns how many bytes it read. The caller's stack counts from `ownStackPointer` up.
std::uint64_t markFromRoots(Address ownStackPointer);

/// Marks from part of the heap, around any pages that the program has made unreadable. Returns the bytes read.
/// Valid after `markFromRoots`.
std::uint64_t markFromHeap(Range range);

}  // namespace belay::runtime
