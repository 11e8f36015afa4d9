// Which heap addresses some word of memory points to. Only the scanning thread uses this.
#pragma once

#include <span>

#include "runtime/platform/system.h"

namespace belay::runtime {

/// Takes what a scan finds, as distances from the start of the heap.
using Sink = void (*)(std::span<const std::uint64_t> offsets);

/// Finds the aligned words in the range that point into the heap. Tags in a word's top 16 bits are ignored.
void findPointers(Range words, Sink sink);
void findPointer(Address word, Sink sink);

/// The same for six bytes at any alignment.
void findPackedPointers(Range bytes, Sink sink);

/// A `Sink`.
void markOffsets(std::span<const std::uint64_t> offsets);

/// Marks the address, and returns whether it was marked before.
bool testAndMark(Address address);

/// Whether anything points into the range, which is a slot or a span, or the first bytes of either.
bool isMarked(Range range);

void clearMarks();

}  // namespace belay::runtime
