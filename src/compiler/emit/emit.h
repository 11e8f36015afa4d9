// The last stage: turns the markers that are left into code, and adds what makes provenance and records work.
#pragma once

#include <llvm/IR/PassManager.h>

#include "compiler/compilation.h"

namespace belay::compiler {

class EmitPass : public llvm::PassInfoMixin<EmitPass> {
 public:
  EmitPass(Compilation& compilation, bool optimised) : compilation_(compilation), optimised_(optimised) {}

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses);
  static bool isRequired() { return true; }

 private:
  Compilation& compilation_;
  bool optimised_;
};

}  // namespace belay::compiler
