// Gives a function's escaping locals their records, for as long as they are in scope.
//
// They stay on the real stack, gathered in one aligned area with a granule to spare at its start, so that the end
// pointer of whatever lies below belongs to none of them. Locals that may hold notes join them, to be cleared as one.
//
// A variable-length local keeps its room after its scope, until the next one is made or the function returns, so that
// its records can say that it has ended.
#pragma once

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/emit/code.h"
#include "compiler/emit/descriptors.h"

namespace belay::compiler {

struct FramePlan {
  llvm::SmallVector<llvm::AllocaInst*> blocks;
  llvm::SmallVector<llvm::AllocaInst*> holders;  ///< Those that are not blocks.
  llvm::SmallVector<llvm::AllocaInst*> variableLength;
  llvm::SmallVector<llvm::IntrinsicInst*> stackChanges;  ///< Saves and restores of the stack pointer.

  [[nodiscard]] bool empty() const { return blocks.empty() && holders.empty() && variableLength.empty(); }
};

/// Replaces the locals, so it comes after everything else that refers to them.
void emitFrame(Code& code, Descriptors& descriptors, const FramePlan& plan);

}  // namespace belay::compiler
