// Removes the markers whose checks cannot fail, or repeat the one before.
#pragma once

#include <llvm/IR/PassManager.h>

#include "compiler/compilation.h"

namespace belay::compiler {

struct Pruned {
  bool any = false;
  bool freedLocal = false;  ///< One of them kept a local in memory.
};

Pruned pruneMarkers(llvm::Function& function, const Compilation& compilation);

/// Prunes and moves locals into registers, in turn, since each makes room for the other.
class PrunePass : public llvm::PassInfoMixin<PrunePass> {
 public:
  explicit PrunePass(const Compilation& compilation) : compilation_(compilation) {}

  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);

 private:
  const Compilation& compilation_;
};

}  // namespace belay::compiler
