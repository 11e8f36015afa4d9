// Keeps the shadow in step with a function's writes, and checks its uses.
#pragma once

#include <llvm/IR/IntrinsicInst.h>
#include "compiler/emit/unset/uses.h"

namespace belay::compiler {

class UnsetEmitter {
 public:
  /// To be made before any code is added to the function.
  UnsetEmitter(const Emission& emission, Provenances& provenances, const CheckPlan& checks,
               const llvm::DominatorTree& dominators);

  void emit();

  /// See `Uses::emitWith`.
  void emitWith(const Group& group) { uses_.emitWith(group); }

  /// Removes the fills that have been replaced.
  void finish();

 private:
  void plan(llvm::Instruction& instruction);
  [[nodiscard]] Demand demandOf(llvm::StoreInst& store) const;
  [[nodiscard]] bool isIgnored(llvm::Value* pointer) const;

  void emit(llvm::Instruction& instruction);
  void emitMarker(const Marker& marker);
  void emitQuestion(const Marker& marker);
  void emitReceived(const Marker& marker);

  void emitUseOfBytes(const Marker& marker);
  void emitStore(llvm::StoreInst& store);
  void emitCall(llvm::CallBase& call);
  void emitFill(llvm::MemSetInst& fill);
  void emitSet(llvm::Value* pointer, llvm::Value* size);
  void emitCopy(llvm::Value* to, llvm::Value* from, llvm::Value* size);
  void emitDeparture(const Demand& demand, llvm::Value* callee, unsigned index);

  const Emission& emission_;
  Code& code_;
  const llvm::DataLayout& layout_;
  UnsetFlow flow_;
  Shadow shadow_;
  States states_;
  Uses uses_;
  std::vector<llvm::Instruction*> work_;
  llvm::SmallVector<llvm::Instruction*> fills_;
};

/// Gives the fresh locals that are left in registers their pattern.
void lowerUnsetValue(const Marker& marker);

}  // namespace belay::compiler
