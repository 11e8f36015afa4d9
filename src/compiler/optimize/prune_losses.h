// Removes the markers of pointers that cannot be the last to a heap block.
#pragma once

#include "compiler/optimize/prune.h"

namespace belay::compiler {

/// `isLast`: the function will not be inlined any more, so what its parameters point to is its callers' to hold.
Pruned pruneLossMarkers(llvm::Function& function, const Compilation& compilation, const llvm::DominatorTree& dominators,
                        const Destroyers* last);

}  // namespace belay::compiler
