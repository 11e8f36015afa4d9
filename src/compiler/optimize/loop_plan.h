// What can be tested once before a loop, so that a copy of it may run without those checks.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

#include "compiler/markers.h"
#include "compiler/plan/unset_flow.h"

namespace belay::compiler {

/// All its values are worked out in the loop's preheader.
struct LoopPlan {
  struct Bytes {
    llvm::Value* start;
    llvm::Value* size;
  };

  llvm::Loop* loop;
  llvm::Value* mayPay = nullptr;  ///< Whether the loop is long enough, and all that needs no marker holds.

  llvm::SmallVector<Bytes, 4> inBlocks;               ///< These must lie in their blocks,
  llvm::SmallVector<llvm::Instruction*, 8> needless;  ///< and then these markers pass.

  llvm::SmallVector<Bytes, 4> read;                 ///< These must be set,
  llvm::SmallVector<llvm::Value*, 2> given;         ///< and these values from outside;
  llvm::SmallVector<Bytes, 2> written;              ///< then these will be,
  llvm::SmallVector<llvm::Instruction*, 8> allSet;  ///< and these loads and stores need no shadow.
};

/// For an innermost loop in simplified form. `flow` is null where unset values are not tracked.
std::optional<LoopPlan> planLoop(llvm::Loop& loop, llvm::ScalarEvolution& evolution,
                                 const llvm::DominatorTree& dominators, const UnsetFlow* flow,
                                 const Compilation& compilation);

}  // namespace belay::compiler
