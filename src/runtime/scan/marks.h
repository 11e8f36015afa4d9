// Which heap addresses some word of memory points to. Only the scanning thread uses this.
#pragma once

#include "runtime/heap/spans.h"

namespace belay::runtime {

/// Marks what each aligned word in the range points to. Tags in a word's top 16 bits are ignored.
void markWords(Range words);

void markAddress(Address address);

/// Whether anything points into the range, which is a slot or a span.
bool isMarked(Range range);

void clearMarks();

}  // namespace belay::runtime
