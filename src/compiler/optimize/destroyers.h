// What can destroy a pointer that is in memory.
#pragma once

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>

#include "compiler/compilation.h"

namespace belay::compiler {

/// Whether a pointer in memory may be gone afterwards.
bool mayDestroy(const llvm::Instruction& instruction);

/// The finer answer that a file has once it is optimised, and before its markers are pruned for the last time.
class Destroyers {
 public:
  Destroyers(const llvm::Module& module, const Compilation& compilation, const llvm::TargetLibraryInfo& library);

  /// For an instruction that `mayDestroy`: whether it can be the very pointer that the load has read.
  [[nodiscard]] bool mayHit(const llvm::Instruction& destroyer, const llvm::LoadInst& load) const;

  /// Whether it is only a call to a function that destroys none.
  [[nodiscard]] bool isHarmless(const llvm::Instruction& destroyer) const;

 private:
  llvm::DenseSet<const llvm::Function*> harmless_;
  mutable llvm::TypeBasedAAResult byType_{false};
  mutable llvm::AAResults aliases_;
};

}  // namespace belay::compiler
