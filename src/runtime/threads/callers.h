// How the code that made a call was built.
#pragma once

#include "runtime/heap/slot.h"

namespace belay::runtime {

enum class Code : std::uint8_t { Plain = 1, Checked, TracksUnset };

/// Of the function that made the trace's innermost call.
Code codeOf(TraceId trace);

/// Whether any code keeps the shadow up to date. Until then fresh blocks count as set.
extern bool anyCodeTracksUnset;

}  // namespace belay::runtime
