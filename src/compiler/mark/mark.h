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
void markContainers(llvm::Function& function, Compilation& compilation);
void markDeletes(llvm::Function& function, Compilation& compilation);
void markSubscripts(llvm::Function& function, Compilation& compilation);
void markLibraryCall(llvm::CallBase& call, const abi::Model& model, Compilation& compilation);
void markCharacterTables(llvm::Function& function, Compilation& compilation);
void giveScopesToBypassed(llvm::Function& function, Compilation& compilation);
void markVariables(llvm::Function& function, Compilation& compilation);

void markLosses(llvm::Module& module, Compilation& compilation);
void foldLimiters(llvm::Function& function);
void markUnsetLocals(llvm::Function& function, Compilation& compilation);
void markUses(llvm::Function& function, Compilation& compilation);

/// Makes `noundef` and `kSetResult` say which arguments and results are scalars, and so must be set.
void sortOutResults(llvm::Function& function, const Compilation& compilation);

/// Makes whatever the function reads count as set.
void markAllSet(llvm::Function& function);

/// The local's index into `Compilation::variables`.
unsigned variableNumberOf(llvm::AllocaInst& local, Compilation& compilation);

/// Clang emits the operands of `__builtin_constant_p` and its like, which the program never evaluates.
bool isUnevaluated(const llvm::Instruction& instruction);

void markSubscript(llvm::IRBuilderBase& builder, const SubscriptFact& fact, llvm::Value* element, llvm::Value* index,
                   llvm::Value* count, Compilation& compilation);

/// A struct that is passed in memory lies in the caller's frame, with no room around it and no scope of its own.
/// This makes the function work on copies of those that are `wanted`.
void copyParameters(llvm::Function& function, Compilation& compilation,
                    llvm::function_ref<bool(const llvm::Argument&)> wanted);

/// Keeps the call from becoming a jump, so that a finding inside it can be placed on its line.
void keepCaller(llvm::CallBase& call);

/// The marks for a header's wrapper of a modelled function stand in its caller.
bool wrapsModelledFunction(const llvm::Function& function);

/// A function that must get no instrumentation at all.
bool isUntouchable(const llvm::Function& function);

/// The first of that name from `start` on, which is where its statement begins, or else in the function.
MarkedVariable variableNamed(llvm::StringRef name, const llvm::DISubprogram* function, const llvm::DILocation* start,
                             Compilation& compilation);

void attachVariable(llvm::AllocaInst& local, const MarkedVariable& variable, Compilation& compilation);

}  // namespace belay::compiler
