// Removes the markers about unset values that say nothing, and those that would keep a local in memory.
#pragma once

#include <llvm/IR/Dominators.h>

#include "compiler/optimize/prune.h"

namespace belay::compiler {

Pruned pruneUnsetMarkers(llvm::Function& function, const llvm::DominatorTree& dominators);

}  // namespace belay::compiler
