// From the place in a stamp to its descriptor.
#pragma once

#include "abi/descriptors.h"
#include "runtime/platform/system.h"

namespace belay::runtime {

/// A module's section of site tables, as it is loaded and unloaded.
void addSiteTables(Range section);
void removeSiteTables(Range section);

/// Null if its module has gone.
const abi::Loss* lossAt(std::uint32_t place);

}  // namespace belay::runtime
