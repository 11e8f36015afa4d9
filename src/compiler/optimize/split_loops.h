// Gives a counted loop a copy without checks, which can be vectorised. That runs where tests before the loop show that
// none could fail; otherwise the original does, so every report is as it would have been.
#pragma once

#include <llvm/IR/PassManager.h>

#include "compiler/compilation.h"

namespace belay::compiler {

class SplitLoopsPass : public llvm::PassInfoMixin<SplitLoopsPass> {
 public:
  explicit SplitLoopsPass(Compilation& compilation) : compilation_(compilation) {}

  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);

 private:
  Compilation& compilation_;
};

}  // namespace belay::compiler
