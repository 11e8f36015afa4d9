// The first stage: puts a marker before every access that could go wrong, and ties locals to their declarations.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PassManager.h>

#include "compiler/compilation.h"

namespace belay::compiler {

/// The optimiser deletes a scope that has become empty, unless the function has a sanitizer's attribute. This one
/// holds back little else.
inline constexpr llvm::Attribute::AttrKind kKeepScopes = llvm::Attribute::SanitizeMemory;

class MarkPass : public llvm::PassInfoMixin<MarkPass> {
 public:
  explicit MarkPass(Compilation& compilation) : compilation_(compilation) {}

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses);
  static bool isRequired() { return true; }

 private:
  Compilation& compilation_;
};

void markAccesses(llvm::Function& function, Compilation& compilation);
void markDeletes(llvm::Function& function, Compilation& compilation);
void markSubscripts(llvm::Function& function, Compilation& compilation);
void markLibraryCall(llvm::CallBase& call, const abi::Model& model, Compilation& compilation);
void markVariables(llvm::Function& function, Compilation& compilation);

void markSubscript(llvm::IRBuilderBase& builder, const SubscriptFact& fact, llvm::Value* element, llvm::Value* index,
                   llvm::Value* count, Compilation& compilation);

/// A struct that is passed in memory lies in the caller's frame, with no room around it and no scope of its own.
/// This makes the function work on copies of those that are `wanted`.
void copyParameters(llvm::Function& function, Compilation& compilation,
                    llvm::function_ref<bool(const llvm::Argument&)> wanted);

/// Keeps the call from becoming a jump, so that a finding inside it can be placed on its line.
void keepCaller(llvm::CallBase& call);

/// A function that must get no instrumentation at all.
bool isUntouchable(const llvm::Function& function);

}  // namespace belay::compiler
