// What the kernel puts on top of the first stack, as two blocks: `argc` with the vectors after it, and their strings.
#pragma once

#include "runtime/blocks/block.h"

namespace belay::runtime {

void addArguments(int count, char** arguments);

/// The block that starts here, if it is one of the two.
Block argumentsStartingAt(Address start);

}  // namespace belay::runtime
