// Moves checks that every iteration repeats out of their loops, and with them the loads that they were holding back.
#pragma once

#include <llvm/IR/PassManager.h>

namespace belay::compiler {

class HoistPass : public llvm::PassInfoMixin<HoistPass> {
 public:
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace belay::compiler
