#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>

#include "compiler/emit/lower/forks.h"

namespace belay::compiler {

using namespace llvm;

void lowerAsBranches(const Fork& fork) {
  BasicBlock* head = fork.end->getParent();
  BasicBlock* tail = head->splitBasicBlock(fork.end);
  BasicBlock* slow = head->splitBasicBlock(fork.slowStart);
  head->getTerminator()->setSuccessor(0, tail);
  slow->moveAfter(&head->getParent()->back());
  BasicBlock* fast = nullptr;
  for (Instruction* exit : reverse(fork.exits)) {
    BasicBlock* next = head->splitBasicBlock(exit);
    if (fast == nullptr) fast = next;
    head->getTerminator()->eraseFromParent();
    IRBuilder<> builder(head);
    builder.SetCurrentDebugLocation(exit->getDebugLoc());
    builder.CreateCondBr(exit->getOperand(0), slow, next, MDBuilder(head->getContext()).createUnlikelyBranchWeights());
    exit->eraseFromParent();
  }
  if (!fork.end->use_empty()) {
    PHINode* result = PHINode::Create(fork.end->getType(), 2, "", tail->begin());
    result->addIncoming(fork.slowStart->getOperand(0), fast);
    result->addIncoming(fork.end->getOperand(0), slow);
    fork.end->replaceAllUsesWith(result);
  }
  for (Instruction* placeholder : {fork.start, fork.slowStart, fork.end}) placeholder->eraseFromParent();
}

}  // namespace belay::compiler
