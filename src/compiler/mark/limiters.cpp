// `*p = m > limit ? limit : m` decides nothing but the value that it stores, and code such as zlib's applies it to
// whole tables of which only parts are set. It becomes a `select`, which carries the state as arithmetic does.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/mark/mark.h"

namespace belay::compiler {
namespace {

using namespace llvm;

const AllocaInst* localReadBy(const Value& value) {
  const auto* load = dyn_cast<LoadInst>(&value);
  return load != nullptr && load->isSimple() ? dyn_cast<AllocaInst>(load->getPointerOperand()) : nullptr;
}

bool onlyComputes(const BasicBlock& arm) {
  return isa<BranchInst>(arm.getTerminator()) && arm.getSingleSuccessor() != nullptr &&
         all_of(drop_end(arm), [](const Instruction& instruction) {
           return localReadBy(instruction) != nullptr || (isa<BinaryOperator, CastInst, UnaryOperator>(instruction) &&
                                                          isSafeToSpeculativelyExecute(&instruction));
         });
}

bool isOnlyStoredThroughPointer(const Value& value) {
  if (!value.hasOneUse()) return false;
  const User* user = *value.user_begin();
  if (isa<CastInst>(user)) return isOnlyStoredThroughPointer(*user);
  const auto* store = dyn_cast<StoreInst>(user);
  return store != nullptr && store->isSimple() && store->getValueOperand() == &value &&
         isa<LoadInst>(getUnderlyingObject(store->getPointerOperand()));
}

bool comparesLocalOf(const CmpInst& test, const BasicBlock& arm) {
  return any_of(test.operands(), [&arm](const Value* operand) {
    const AllocaInst* local = localReadBy(isa<CastInst>(operand) ? *cast<CastInst>(operand)->getOperand(0) : *operand);
    return local != nullptr && any_of(arm, [local](const Instruction& each) { return localReadBy(each) == local; });
  });
}

void fold(PHINode& result) {
  if (result.getNumIncomingValues() != 2 || !result.getType()->isIntegerTy() || !isOnlyStoredThroughPointer(result))
    return;
  BasicBlock* head = result.getIncomingBlock(0)->getSinglePredecessor();
  auto* branch = head != nullptr ? dyn_cast<BranchInst>(head->getTerminator()) : nullptr;
  auto* test = branch != nullptr && branch->isConditional() ? dyn_cast<CmpInst>(branch->getCondition()) : nullptr;
  if (test == nullptr || result.getIncomingBlock(1)->getSinglePredecessor() != head ||
      !all_of(result.blocks(), [](const BasicBlock* arm) { return onlyComputes(*arm); }) ||
      none_of(result.blocks(), [test](const BasicBlock* arm) { return comparesLocalOf(*test, *arm); })) {
    return;
  }
  for (BasicBlock* arm : result.blocks()) head->splice(branch->getIterator(), arm, arm->begin(), std::prev(arm->end()));
  IRBuilder<> builder(branch);
  result.replaceAllUsesWith(builder.CreateSelect(test, result.getIncomingValueForBlock(branch->getSuccessor(0)),
                                                 result.getIncomingValueForBlock(branch->getSuccessor(1))));
  result.eraseFromParent();
  branch->setCondition(builder.getTrue());
}

}  // namespace

void foldLimiters(Function& function) {
  for (BasicBlock& block : function) {
    auto* result = dyn_cast<PHINode>(&block.front());
    if (result != nullptr && block.getName().starts_with("cond.end")) fold(*result);
  }
}

}  // namespace belay::compiler
