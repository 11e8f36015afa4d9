#include "compiler/mark/bypassed.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace belay::compiler {
namespace {

using namespace llvm;

/// The store that comes before all other uses, if there is one.
StoreInst* firstStoreTo(AllocaInst& local, const DominatorTree& dominators) {
  Instruction* first = nullptr;
  for (User* user : local.users()) {
    auto* access = cast<Instruction>(user);
    if (!dominators.isReachableFromEntry(access->getParent())) continue;
    first = first == nullptr ? access : dominators.findNearestCommonDominator(first, access);
  }
  auto* store = dyn_cast_or_null<StoreInst>(first);
  return store != nullptr && store->getPointerOperand() == &local ? store : nullptr;
}

void endScopeBeyond(BasicBlock& home, AllocaInst& local, DominatorTree& dominators) {
  SmallVector<BasicBlock*> region;
  dominators.getDescendants(&home, region);
  for (BasicBlock* block : region) {
    const auto isOutside = [&](const BasicBlock* next) { return !dominators.properlyDominates(&home, next); };
    Instruction* last = block->getTerminator();
    if (isa<UnreachableInst, ResumeInst>(last) || block->getTerminatingMustTailCall() != nullptr) continue;
    if (all_of(successors(block), isOutside) && !isa<CallBase>(last)) {
      IRBuilder<>(last).CreateLifetimeEnd(&local);
      continue;
    }
    for (unsigned way = 0; isa<BranchInst, SwitchInst>(last) && way < last->getNumSuccessors(); ++way) {
      if (!isOutside(last->getSuccessor(way))) continue;
      BasicBlock* edge = SplitKnownCriticalEdge(last, way, CriticalEdgeSplittingOptions(&dominators));
      if (edge != nullptr) IRBuilder<>(edge->getTerminator()).CreateLifetimeEnd(&local);
    }
  }
}

}  // namespace

void giveScopesToBypassed(Function& function, function_ref<bool(AllocaInst&, const DILocation&)> initialises) {
  std::optional<DominatorTree> dominators;
  for (Instruction& instruction : function.getEntryBlock()) {
    auto* local = dyn_cast<AllocaInst>(&instruction);
    if (local == nullptr || !local->getAllocatedType()->isPointerTy() || local->getName().contains('.') ||
        any_of(local->users(), IsaPred<LifetimeIntrinsic>) || !isAllocaPromotable(local)) {
      continue;
    }
    if (!dominators) dominators.emplace(function);
    StoreInst* store = firstStoreTo(*local, *dominators);
    if (store == nullptr || store->getParent()->isEntryBlock() || !store->getDebugLoc() ||
        !initialises(*local, *store->getDebugLoc())) {
      continue;
    }
    IRBuilder<>(store).CreateLifetimeStart(local);
    endScopeBeyond(*store->getParent(), *local, *dominators);
  }
}

}  // namespace belay::compiler
