// The run-time options in force.
#pragma once

#include "abi/options.h"
#include "abi/results.h"

namespace belay::runtime {

extern abi::Options options;

extern abi::Suppressing suppressing;

/// The absolute path of the file with the suppressions, or null if there are none.
const char* suppressionsFile();

/// Reads belay.toml, then BELAY_OPTIONS. A wrong setting ends the process with a message.
void loadOptions();

}  // namespace belay::runtime
