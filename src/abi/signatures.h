// What the compiler and the runtime agree on about the types of declarations and of indirect calls.
#pragma once

#include "abi/descriptors.h"
#include "abi/layout.h"

// See entry_points.h.
#define BELAY_SIGNATURE_ENTRY_POINTS(ENTRY)
