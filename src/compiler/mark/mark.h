// The first stage: puts a marker before every access that could go wrong, and ties locals to their declarations.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PassManager.h>

#include "compiler/compilation.h"

namespace belay::compiler {

class MarkPass : public llvm::PassInfoMixin<MarkPass> {
 public:
  explicit MarkPass(Compilation& compilation) : compilation_(compilation) {}

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses);
  static bool isRequired() { return true; }

 private:
  Compilation& compilation_;
};

void markAccesses(llvm::Function& function, Compilation& compilation);
void markSubscripts(llvm::Function& function, Compilation& compilation);
void markLibraryCall(llvm::CallBase& call, const abi::Model& model, Compilation& compilation);
void markVariables(llvm::Function& function, Compilation& compilation);

void markSubscript(llvm::IRBuilderBase& builder, const SubscriptFact& fact, llvm::Value* element, llvm::Value* index,
                   llvm::Value* count, Compilation& compilation);

/// What is known about the parameter or local that has this name in the IR.
MarkedVariable variableNamed(llvm::StringRef name, const llvm::DISubprogram* function, Compilation& compilation);

void attachVariable(llvm::AllocaInst& local, const MarkedVariable& variable, Compilation& compilation);

/// A function that must get no instrumentation at all.
bool isUntouchable(const llvm::Function& function);

}  // namespace belay::compiler
