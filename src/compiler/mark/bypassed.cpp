// Clang marks no scope for any variable of a function that has a computed `goto`. A pointer would then be carried round
// the function's loops, only to be lost when it is next initialised. So it gets a scope from its initialiser to
// wherever that no longer dominates, which holds the true one.
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/mark/mark.h"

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

/// Whether a jump can enter the variable's scope after its declaration, and meet code that has passed that.
bool hasLabelInScope(const BasicBlock& home, const VariableFact& variable, const DominatorTree& dominators) {
  const auto isInScope = [&](const BasicBlock* block) {
    const auto first = find_if(*block, [](const Instruction& each) { return static_cast<bool>(each.getDebugLoc()); });
    const unsigned line = first != block->end() ? first->getDebugLoc().getLine() : 0;
    return line > variable.name.line && line <= variable.scopeEndLine && !dominators.dominates(&home, block);
  };
  return any_of(make_pointer_range(*home.getParent()), isInScope);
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

void giveScopesToBypassed(Function& function, Compilation& compilation) {
  if (none_of(function, [](const BasicBlock& block) { return block.hasAddressTaken(); })) return;
  std::optional<DominatorTree> dominators;
  for (Instruction& instruction : function.getEntryBlock()) {
    auto* local = dyn_cast<AllocaInst>(&instruction);
    if (local == nullptr || !local->getAllocatedType()->isPointerTy() || local->getName().contains('.') ||
        any_of(local->users(), IsaPred<LifetimeIntrinsic>) || !isAllocaPromotable(local)) {
      continue;
    }
    if (!dominators) dominators.emplace(function);
    StoreInst* store = firstStoreTo(*local, *dominators);
    const DILocation* place = store != nullptr ? store->getDebugLoc() : nullptr;
    if (place == nullptr || store->getParent()->isEntryBlock()) continue;
    const MarkedVariable variable = variableNamed(local->getName(), function.getSubprogram(), place, compilation);
    if (variable.fact.type == nullptr || variable.fact.name.line != place->getLine() ||
        variable.fact.name.column != place->getColumn() ||
        hasLabelInScope(*store->getParent(), variable.fact, *dominators)) {
      continue;
    }
    attachVariable(*local, variable, compilation);
    IRBuilder<>(store).CreateLifetimeStart(local);
    endScopeBeyond(*store->getParent(), *local, *dominators);
  }
}

}  // namespace belay::compiler
