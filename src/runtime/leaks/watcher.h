// The runtime's one thread, which searches for leaks while the program runs or waits.
#pragma once

#include "runtime/heap/slot.h"

namespace belay::runtime {

/// Whether it is still to be started, by the first allocation that checked code makes.
extern bool isWatcherWanted;

/// For the allocator, before it allocates.
[[gnu::cold]] void startWatcherFor(TraceId allocation);

/// Waits for the thread to end. The next allocation starts another, unless `forGood`.
void stopWatcher(bool forGood);

/// In a forked child, which has no such thread.
void forgetWatcher();

}  // namespace belay::runtime
