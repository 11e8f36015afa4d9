// The search for leaks.
//
// A glance holds only the running threads, and costs little more than reading the reachable blocks. Only if it misses
// some does a close look follow, which holds every thread and reads the odd places too. Until the program ends, a block
// that may be held where no scan can see is left alone.
#pragma once

#include "abi/losses.h"
#include "runtime/heap/slot.h"
#include "runtime/threads/thread.h"

namespace belay::runtime {

/// Where the calling thread's own pointers are.
struct OwnRoots {
  Address stackPointer;
  std::span<const Address> registers;
};

/// For a function that the program calls: it saves the caller's registers right below its frame pointer.
#define BELAY_OWN_ROOTS() \
  (__builtin_unwind_init(), ::belay::runtime::OwnRoots{BELAY_FRAME() - ::belay::abi::kSavedRegisters, {}})

enum class Occasion : std::uint8_t {
  Watching,  ///< Reports only what two searches in a row have missed, since a pointer may be on its way through a pipe.
  Asked,
  Ending,
};

/// Returns whether it has missed blocks without reporting them.
bool searchForLeaks(Occasion occasion, OwnRoots own);

/// Clears the stamps of those blocks that something other than the calling thread's stack leads to.
void clearStampsOfHeld(std::span<const Record> blocks);

/// The number of blocks that have been reported since the previous call.
std::uint64_t takeLostCount();

/// Held from a search to its reports.
extern Lock searchLock;

/// In a forked child: the blocks so far are the parent's.
void disinheritBlocks();
bool isInherited(Record record);

/// The latest time on any thread's clock. Needs the threads to be held.
std::uint64_t latestClock();

}  // namespace belay::runtime
