// Gives a function's escaping locals their records, for as long as they are in scope.
//
// They stay on the real stack, gathered in one aligned area with a granule to spare at its start, so that the end
// pointer of whatever lies below belongs to none of them. Locals that may hold notes join them, to be cleared as one.
#pragma once

#include "compiler/emit/code.h"
#include "compiler/emit/descriptors.h"

namespace belay::compiler {

struct FramePlan {
  llvm::SmallVector<llvm::AllocaInst*> blocks;
  llvm::SmallVector<llvm::AllocaInst*> holders;  ///< Those that are not blocks.
  llvm::SmallVector<llvm::AllocaInst*> variableLength;

  [[nodiscard]] bool empty() const { return blocks.empty() && holders.empty() && variableLength.empty(); }
};

/// Replaces the locals, so it comes after everything else that refers to them.
void emitFrame(Code& code, Descriptors& descriptors, const FramePlan& plan);

}  // namespace belay::compiler
