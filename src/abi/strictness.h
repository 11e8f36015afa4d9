// What the compiler and the runtime agree on about the strict level.
#pragma once

#include "abi/descriptors.h"
#include "abi/layout.h"

// See entry_points.h.
#define BELAY_STRICT_ENTRY_POINTS(ENTRY)
