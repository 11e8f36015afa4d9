#include "compiler/optimize/later_losses.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/callees.h"

namespace belay::compiler {

using namespace llvm;

LaterLosses::LaterLosses(Function& function) {
  SmallVector<const PHINode*> merges;
  const auto addEnd = [&](const Value* pointer, const Instruction* end) {
    const Value* base = getUnderlyingObject(pointer, 0);
    auto& ends = lives_[base].ends;
    if (ends.empty() && isa<PHINode>(base)) merges.push_back(cast<PHINode>(base));
    ends.push_back(end);
  };
  for (const Instruction& instruction : instructions(function)) {
    const auto* call = dyn_cast<CallBase>(&instruction);
    if (markerKindOf(instruction) == MarkerKind::Loss) addEnd(call->getArgOperand(1), call);
    if (call != nullptr && heapCallOf(*call) == HeapCall::Release) addEnd(call->getArgOperand(0), call);
  }
  while (!merges.empty()) {
    const PHINode* merge = merges.pop_back_val();
    for (const Use& choice : merge->incoming_values()) addEnd(choice, merge->getIncomingBlock(choice)->getTerminator());
  }
}

bool LaterLosses::follow(const Marker& loss) {
  const Value* base = getUnderlyingObject(loss.pointer(), 0);
  const BasicBlock* home = loss.call().getParent();
  Life& life = lives_[base];
  if (any_of(life.ends,
             [&](const Instruction* end) { return end->getParent() == home && loss.call().comesBefore(end); })) {
    return true;
  }
  if (!life.atEntry) {
    life.atEntry.emplace();
    const BasicBlock* birthplace = isa<Instruction>(base) ? cast<Instruction>(base)->getParent() : nullptr;
    auto pending = to_vector(map_range(life.ends, [](const Instruction* end) { return end->getParent(); }));
    while (!pending.empty()) {
      const BasicBlock* block = pending.pop_back_val();
      if (block != birthplace && life.atEntry->insert(block).second) append_range(pending, predecessors(block));
    }
  }
  return any_of(successors(home), [&](const BasicBlock* next) { return life.atEntry->contains(next); });
}

}  // namespace belay::compiler
