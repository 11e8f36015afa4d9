#pragma once

#include "runtime/platform/system.h"

namespace belay::runtime {

/// Plain code is about to run, with these pointers or zeroes.
void lendBlocks(std::span<const Address> pointers);

}  // namespace belay::runtime
