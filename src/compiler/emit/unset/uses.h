// Checks the uses of values that may be unset.
#pragma once

#include "compiler/emit/unset/states.h"
#include "compiler/plan/checks.h"

namespace belay::compiler {

class Uses {
 public:
  Uses(const Emission& emission, const CheckPlan& checks, const UnsetFlow& flow, Shadow& shadow, States& states);

  /// Returns whether the use needs `emit`. An unset pointer fails any test of bounds, so its use needs no test of its
  /// own where one of those is at hand.
  bool plan(const Marker& use);

  void emit(const Marker& use);

  /// For the group's cold path: checks the uses that rely on its test.
  void emitWith(const Group& group);

 private:
  [[nodiscard]] const Group* groupBeside(const Marker& use) const;
  void usePointer(llvm::Constant* descriptor, llvm::Value* pointer);
  void useLeaf(const Marker& use, llvm::Constant* descriptor, llvm::Value* leaf, const llvm::APInt& bits);
  void report(const Marker& use);
  void useWhole(const Marker& use);
  void useValue(llvm::Constant* descriptor, llvm::Value* value, llvm::Value* state, std::uint64_t wanted,
                llvm::Value* traced);

  const Emission& emission_;
  Code& code_;
  const UnsetFlow& flow_;
  Shadow& shadow_;
  States& states_;
  llvm::DenseMap<const llvm::Instruction*, const Group*> groups_;  // those with a test of the end, by first marker
  llvm::DenseMap<const Group*, llvm::SmallVector<Marker, 1>> relying_;
  llvm::CallInst* latest_ = nullptr;
  llvm::DenseMap<const llvm::CallInst*, llvm::SmallVector<Marker, 2>> followers_;
};

}  // namespace belay::compiler
