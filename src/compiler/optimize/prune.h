// Removes the markers whose checks cannot fail, or repeat the one before, and marks pointers that outlive their local.
#pragma once

#include <llvm/IR/Dominators.h>
#include <llvm/IR/PassManager.h>

#include "compiler/compilation.h"

namespace belay::compiler {

class Destroyers;

struct Pruned {
  bool any = false;
  bool freedLocal = false;  ///< One of them kept a local in memory.

  void operator|=(Pruned other) {
    any |= other.any;
    freedLocal |= other.freedLocal;
  }
};

Pruned pruneMarkers(llvm::Function& function, Compilation& compilation, const llvm::DominatorTree& dominators,
                    const Destroyers* last);

/// Prunes and moves locals into registers, in turn, since each makes room for the other.
class PrunePass : public llvm::PassInfoMixin<PrunePass> {
 public:
  explicit PrunePass(Compilation& compilation) : compilation_(compilation) {}

  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);

 private:
  Compilation& compilation_;
};

}  // namespace belay::compiler
