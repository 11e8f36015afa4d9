#include "compiler/optimize/destroyers.h"

#include <llvm/IR/InstIterator.h>

#include "compiler/callees.h"
#include "compiler/mark/mark.h"
#include "compiler/markers.h"
#include "compiler/objects.h"

namespace belay::compiler {

using namespace llvm;

bool mayDestroy(const Instruction& instruction) {
  const MarkerKind kind = markerKindOf(instruction);
  if (kind == MarkerKind::Loss) return !isa<ConstantPointerNull>(instruction.getOperand(3));
  if (kind != MarkerKind::None || !isRealCall(instruction)) {
    return kind == MarkerKind::LossOfBytes || kind == MarkerKind::Drop;
  }
  const auto& call = cast<CallBase>(instruction);
  return !call.onlyReadsMemory() && heapCallOf(call) != HeapCall::Allocate && !isWhollyModelled(call) &&
         !call.doesNotReturn();
}

Destroyers::Destroyers(const Module& module, const Compilation& compilation, const TargetLibraryInfo& library)
    : aliases_(library) {
  aliases_.addAAResult(byType_);
  if (!compilation.tracksLosses()) return;  // no marker says what is overwritten
  for (const Function& function : module) {
    if (!isUntouchable(function) && !function.isInterposable()) harmless_.insert(&function);
  }
  SmallVector<const Function*> harmful;
  for (const Function* function : harmless_) {
    const auto harms = [this](const Instruction& each) { return mayDestroy(each) && !isHarmless(each); };
    if (any_of(instructions(function), harms)) harmful.push_back(function);
  }
  while (!harmful.empty()) {
    const Function* function = harmful.pop_back_val();
    if (!harmless_.erase(function)) continue;
    for (const User* user : function->users()) {
      if (isa<CallBase>(user) && mayDestroy(*cast<CallBase>(user)))
        harmful.push_back(cast<CallBase>(user)->getFunction());
    }
  }
}

bool Destroyers::isHarmless(const Instruction& destroyer) const {
  return harmless_.contains(cast<CallBase>(destroyer).getCalledFunction());
}

bool Destroyers::mayHit(const Instruction& destroyer, const LoadInst& load) const {
  constexpr int kFarthestStore = 8;
  if (markerKindOf(destroyer) != MarkerKind::Loss) return !isHarmless(destroyer);
  Value* location = destroyer.getOperand(3);
  const Anchored written = anchorOf(location, load.getDataLayout());
  const Anchored read = anchorOf(load.getOperand(0), load.getDataLayout());
  if (written.anchor == read.anchor) return std::abs(written.offset - read.offset) < std::int64_t{sizeof(abi::Address)};
  const Instruction* next = destroyer.getNextNode();
  for (int steps = 0; next != nullptr && steps < kFarthestStore; next = next->getNextNode(), ++steps) {
    if (const auto* store = dyn_cast<StoreInst>(next); store != nullptr && store->getPointerOperand() == location) {
      return !aliases_.isNoAlias(MemoryLocation::get(store), MemoryLocation::get(&load));
    }
  }
  return true;
}

}  // namespace belay::compiler
