// What the compiler and the runtime agree on about pieces of pools.
#pragma once

#include "abi/descriptors.h"
#include "abi/layout.h"

// See entry_points.h.
#define BELAY_POOL_ENTRY_POINTS(ENTRY)
