// The run-time options in force.
#pragma once

#include "abi/options.h"

namespace belay::runtime {

extern abi::Options options;

/// Reads belay.toml, then BELAY_OPTIONS. A wrong setting ends the process with a message.
void loadOptions();

}  // namespace belay::runtime
