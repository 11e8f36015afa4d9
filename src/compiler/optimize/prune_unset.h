// Removes the markers about unset values that say nothing, and those that would keep a local in memory.
#pragma once

#include <llvm/IR/Dominators.h>

#include "compiler/optimize/prune.h"

namespace belay::compiler {

/// Moves each use that is sure to follow a load up to it, so that the value's state need not be kept.
void advanceUses(llvm::Function& function);

Pruned pruneUnsetMarkers(llvm::Function& function, const llvm::DominatorTree& dominators);

}  // namespace belay::compiler
