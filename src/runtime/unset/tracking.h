// Which of the program's code keeps the shadow up to date.
#pragma once

#include "runtime/heap/slot.h"

namespace belay::runtime {

/// Whether any does. Until then fresh blocks count as set.
extern bool anyCodeTracksUnset;

/// Whether the function that made the trace's innermost call does.
bool tracksUnset(TraceId trace);

}  // namespace belay::runtime
