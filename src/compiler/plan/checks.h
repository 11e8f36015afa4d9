// The checks that a function's markers come to, once those that an earlier one covers are dropped and neighbours on
// one pointer are joined.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "compiler/markers.h"
#include "compiler/plan/origins.h"

namespace belay::compiler {

/// A half-open interval of offsets from an anchor.
struct Extent {
  std::int64_t low;
  std::int64_t high;
};

/// What earlier checks on the same anchor tell about some bytes.
enum class Coverage : std::uint8_t {
  None,
  UnlessStray,  ///< They lie between the anchor and bytes that were checked, so only a stray can be at fault.
  Whole,
};

/// Accesses at constant offsets from one anchor, with no call between them. The check stands at the first.
struct Group {
  struct Member {
    Marker marker;
    Extent extent;
  };

  llvm::Value* anchor;
  Extent extent;
  Coverage coverage;
  std::int64_t lowestSafe;  ///< From this offset up, the start of the block needs no test.
  llvm::SmallVector<Member, 2> members;

  /// A check may test more of its struct than it needs, for the sake of later groups that it leads. Those then test
  /// only whether it passed. If it fails, each group is judged exactly when its turn comes.
  Extent likely{};  ///< What is probably in the block too.
  Extent tested{};
  std::optional<std::size_t> leader = std::nullopt;
  bool leads = false;
};

class CheckPlan {
 public:
  CheckPlan(llvm::Function& function, const Compilation& compilation, const llvm::DominatorTree& dominators,
            Origins& origins, bool optimise);

  /// What the checks before `point` tell about the pointer being inside its block, or at its end.
  [[nodiscard]] Coverage coverageOf(llvm::Value* pointer, const llvm::Instruction& point) const;

  /// Whether every path to `point` has an access through a pointer with this base.
  [[nodiscard]] bool wasAccessed(const llvm::Value* base, const llvm::Instruction& point) const;

  /// Whether every block has the same bounds throughout the loop as at the end of the block before it.
  [[nodiscard]] bool keepsBounds(const llvm::Loop& loop) const;

  std::vector<Group> groups;
  std::vector<Marker> others;  ///< Ranges of variable or large size, subscripts and library calls.

 private:
  /// No block is released between two points that have the same epoch, if one dominates the other.
  using Epoch = const llvm::Value*;

  struct Known {
    const llvm::Instruction* point;
    Extent extent;
    Epoch epoch;
  };

  void numberEpochs(llvm::ArrayRef<llvm::BasicBlock*> blocks);
  void planBlock(llvm::BasicBlock& block);
  void planAccess(Marker marker, std::int64_t size, Epoch epoch);
  [[nodiscard]] std::int64_t lowestChecked(llvm::Value* anchor, const llvm::Instruction& point) const;
  void findLeader(std::size_t index);
  void noteAllocation(llvm::Instruction& instruction, Epoch epoch);
  [[nodiscard]] Coverage coverage(llvm::Value* anchor, Extent extent, const llvm::Instruction& point,
                                  Epoch epoch) const;

  const Compilation& compilation_;
  const llvm::DataLayout& layout_;
  const llvm::DominatorTree& dominators_;
  Origins& origins_;
  bool optimise_;
  llvm::DenseMap<const llvm::BasicBlock*, Epoch> epochAtEntry_, lastEnd_;
  llvm::DenseMap<llvm::Value*, llvm::SmallVector<Known, 2>> known_;
  llvm::DenseMap<const llvm::Value*, llvm::SmallVector<const llvm::Instruction*, 2>> accesses_;  // by base
  llvm::SmallDenseMap<llvm::Value*, std::size_t> openGroups_;
  std::vector<Epoch> groupEpochs_;
  llvm::DenseMap<std::pair<llvm::Value*, Epoch>, llvm::SmallVector<std::size_t, 2>> candidates_;  // for leader
  std::size_t firstWidenable_ = 0;  // the groups before it have a call after them
};

}  // namespace belay::compiler
