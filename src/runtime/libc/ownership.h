// Keeps the process to one heap, however its modules have bound `malloc`.
#pragma once

#include <malloc.h>

#include <cstdlib>

namespace belay::runtime {

/// The allocator that was there first, where the runtime was loaded too late to take its place. A module that binds
/// deeply still reaches the runtime's functions, which must then pass the call on.
struct EarlierHeap {
  decltype(&::malloc) malloc;
  decltype(&::calloc) calloc;
  decltype(&::realloc) realloc;
  decltype(&::free) free;
  decltype(&::memalign) memalign;
  decltype(&::malloc_usable_size) usableSize;
};

/// All null where the heap is the runtime's, or the program's own.
inline constinit EarlierHeap earlierHeap{};

/// At start-up.
void findEarlierHeap();

/// Says once how to get the heap checked, if it is not.
void mentionEarlierHeap();

}  // namespace belay::runtime
