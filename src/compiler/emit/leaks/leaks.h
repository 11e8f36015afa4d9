// What a function does for the search for leaks.
#pragma once

#include <llvm/IR/Dominators.h>

#include "compiler/emit/provenance.h"
#include "compiler/plan/checks.h"

namespace belay::compiler {

/// What the file's functions lead to.
struct CallGraphFacts {
  CallGraphFacts(llvm::Module& module, const Compilation& compilation);

  /// Library functions that need to be told the user's call, since they may destroy a pointer.
  llvm::DenseSet<const llvm::Function*> relays;
  /// Those that may wait or end the program, so that a search may find their callers where they are for long.
  llvm::DenseSet<const llvm::Function*> waits;
};

/// Lowers the markers of losses. To be called once the records that checks need are known.
void emitStamps(const Emission& emission, Provenances& provenances, const CheckPlan& checks,
                const CallGraphFacts& graph, llvm::ArrayRef<llvm::Instruction*> original);

/// Gives a frame's `abi::Roots` around the calls that it may stay in.
class RootsEmitter {
 public:
  /// To be made before any code is added to the function.
  RootsEmitter(const Emission& emission, const CallGraphFacts& graph, const llvm::DominatorTree& dominators);

  void emit(const Provenances& provenances);

 private:
  struct Site {
    llvm::CallBase* call;
    llvm::SmallSetVector<llvm::Value*, 8> values;
    llvm::SmallVector<llvm::AllocaInst*> locals;
  };

  /// In each block, the places whose live values a site needs.
  using Points =
      llvm::DenseMap<const llvm::BasicBlock*, llvm::SmallVector<std::pair<const llvm::Instruction*, Site*>, 1>>;

  [[nodiscard]] bool isWanted(const llvm::CallBase& call, const CallGraphFacts& graph) const;
  [[nodiscard]] bool isMain() const { return code_.function.getName() == "main"; }
  void clearRegisters(bool alsoStack);
  Points findPoints();
  void findLiveValues();
  void complete(Site& site) const;
  void addValue(Site& site, llvm::Value* value) const;
  void give(const Site& site, llvm::AllocaInst& area, const Provenances& provenances);

  const Emission& emission_;
  Code& code_;
  const llvm::DominatorTree& dominators_;
  bool hasFixedFrame_;
  std::vector<Site> sites_;
  llvm::SmallVector<Marker> kept_;
};

}  // namespace belay::compiler
