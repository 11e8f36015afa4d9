// Where a finding stands in the user's code, and so which findings are the same.
#pragma once

#include <cstdint>

#include "tool/finding/finding.h"

namespace belay::tool {

/// The first frame in the user's own code; failing that the first of all, or a frame that says nothing.
const Frame& placeOf(const Stack& stack);

/// The library function that the place calls, where the stack goes on inside one. Otherwise null.
const Frame* libraryEntryOf(const Stack& stack);

/// Equal for findings of one kind on one line, and stable from run to run.
std::uint64_t fingerprintOf(const Finding& finding);

}  // namespace belay::tool
