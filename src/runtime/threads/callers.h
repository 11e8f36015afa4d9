// How the code that made a call was built.
#pragma once

#include "runtime/threads/traces.h"

namespace belay::runtime {

enum class Code : std::uint8_t { Plain = 1, Checked, TracksUnset };

/// Of the function that made the trace's innermost call.
Code codeOf(TraceId trace);

/// The same if it has been asked for before.
inline std::optional<Code> knownCodeOf(TraceId trace) {
  const std::uint8_t known = loadRelaxed(remarkOn(trace));
  return known != 0 ? std::optional(Code{known}) : std::nullopt;
}

/// Whether any code keeps the shadow up to date. Until then fresh blocks count as set.
extern bool anyCodeTracksUnset;

}  // namespace belay::runtime
