// Calls that send and receive through a list of parts, and what any call that receives has set.
#pragma once

#include "abi/models.h"
#include "runtime/findings/finding.h"

namespace belay::runtime {

/// Checks each part before the call. `values` are its arguments.
void checkParts(const abi::Call& call, const Address* values, CallPoint caller);

}  // namespace belay::runtime
