// Slots: the pointer variables of unoptimised code, which live in memory only for the debugger's sake. Each has a
// companion that holds its provenance, which saves a note and a look-up for every use.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Instructions.h>

namespace belay::compiler {

using Slots = llvm::SmallSetVector<const llvm::Value*, 8>;

Slots findSlots(llvm::Function& function, const llvm::LoopInfo& loops);

/// The slot that the value is loaded from, or null.
inline const llvm::Value* slotOf(const llvm::Value& value, const Slots& slots) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&value);
  return load != nullptr && slots.contains(load->getPointerOperand()) ? load->getPointerOperand() : nullptr;
}

}  // namespace belay::compiler
