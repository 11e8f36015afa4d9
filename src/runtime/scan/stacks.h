// The live part of a stack. A frame that has given its `abi::Roots` is read exactly, and any other as a whole.
#pragma once

#include "runtime/scan/marks.h"
#include "runtime/threads/thread.h"

namespace belay::runtime {

/// `copy` has the contents of `live`. Where `isExact`, stale copies are left out as far as they are known.
void findPointersOnStack(Range live, Address copy, bool isExact, void (*finder)(Range, Sink), Sink sink);

/// As `findPointers`; and a pointer outside its block may be known only by the number of its block's record.
void findPointersInFrames(Range words, Sink sink);

/// Whether the thread, with this stack pointer, is in a call that holds nothing beyond its caller's roots.
bool waitsWithRootsGiven(const Thread& thread, Address sp);

}  // namespace belay::runtime
