// Sorts unreachable blocks into the structures that were lost as one, and reports those.
#pragma once

#include "runtime/leaks/reach.h"

namespace belay::runtime {

/// Takes the lost blocks, which are live and unmarked, while the program is still held. Needs `heapLock`.
/// Where `onlySuspects`, a structure waits unless its root has been found lost before.
void gatherStructures(std::span<Record> lost, MemoryReader& reader, bool onlySuspects);

/// Takes the reachable blocks, by allocation site.
void gatherReachable();

/// Reports what has been gathered, and returns the number of lost blocks in it.
std::uint64_t reportGathered();

}  // namespace belay::runtime
