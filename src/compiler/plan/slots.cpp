#include "compiler/plan/slots.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/plan/escapes.h"
#include "compiler/plan/lanes.h"

namespace belay::compiler {
namespace {

using namespace llvm;

bool isSlot(const AllocaInst& local) {
  return isPlainPointer(*local.getAllocatedType()) && all_of(local.uses(), [](const Use& use) {
           const User* user = use.getUser();
           if (isa<StoreInst>(user)) {
             return use.getOperandNo() == StoreInst::getPointerOperandIndex() &&
                    isPlainPointer(*user->getOperand(0)->getType());
           }
           return isa<LifetimeIntrinsic>(user) || (isa<LoadInst>(user) && isPlainPointer(*user->getType()));
         });
}

/// Only a note tells one life of such a local from the next.
bool livesRepeatedly(AllocaInst& local, const LoopInfo& loops) {
  const auto isInLoop = [&loops](const User* user) {
    return isa<LifetimeIntrinsic, AllocaInst>(user) &&
           loops.getLoopFor(cast<Instruction>(user)->getParent()) != nullptr;
  };
  return (isInLoop(&local) || any_of(local.users(), isInLoop)) && escapes(local, nullptr);
}

}  // namespace

Slots findSlots(Function& function, const LoopInfo& loops) {
  Slots slots;
  for (BasicBlock& block : function) {
    for (Instruction& instruction : block) {
      auto* local = dyn_cast<AllocaInst>(&instruction);
      if (local == nullptr) continue;
      if (local->isStaticAlloca() && !local->isArrayAllocation() && isSlot(*local)) {
        slots.insert(local);
      } else if (livesRepeatedly(*local, loops)) {
        return {};
      }
    }
  }
  return slots;
}

}  // namespace belay::compiler
