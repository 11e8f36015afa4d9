// The states of a function's values; see rules.h.
//
// The hot path computes none. It only tests whether anything that went into a value had unset bits, and if so a cold
// path works the state out. A *root* is a value whose state is kept: one that is used in another block or after a
// write, or a merge. A load that is used straight away has its shadow tested at the use instead.
#pragma once

#include "compiler/emit/unset/shadow.h"

namespace belay::compiler {

/// A value that is needed at a place.
struct Demand {
  llvm::Value* value;
  llvm::Instruction* point;
  std::optional<llvm::APInt> bits;  ///< Those that matter, if not all.
};

class States {
 public:
  /// To be made before any code is added to the function.
  States(const Emission& emission, const UnsetFlow& flow, Shadow& shadow);

  /// Every demand is to be announced before any is met.
  void announce(const Demand& demand);

  /// Makes the tests, at the demand's place. `slow` is given the state, and `other` is one more test.
  llvm::Value* ifUnset(const Demand& demand, llvm::function_ref<llvm::Value*(llvm::Value* state)> slow,
                       Code::Lazy fast = nullptr, Code::Lazy other = nullptr);

  /// Whether the tests for the stored value show the bytes that it replaces to be set.
  bool testsPlaceOf(const llvm::StoreInst& store, const Demand& demand);

  /// The state, at the demand's place.
  llvm::Value* stateAt(const Demand& demand);

  /// Inside `slow`: the state of one of the value's parts, or null if it is set.
  llvm::Value* stateOfPart(llvm::Value* part);

  /// Inside `slow`: tells the runtime where the value's unset bits are from.
  void trace(llvm::Value* value);

  /// Calls `visit` with the offset and the size of each piece of a value of this type.
  void forEachPiece(llvm::Type* type, llvm::function_ref<void(unsigned, unsigned)> visit) const;
  llvm::Value* piece(llvm::Value* bits, unsigned offset);

  /// Whether the load's shadow at `point` is still what it was.
  [[nodiscard]] bool isFresh(const llvm::Instruction& load, const llvm::Instruction& point) const;

  void finish();

 private:
  struct Expression {
    /// The roots and the fresh loads that it is made of, with the bits of each that matter.
    llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> leaves;
    llvm::SmallPtrSet<const llvm::Value*, 8> steps;
    llvm::SmallPtrSet<const llvm::Value*, 4> byValue;  ///< The leaves that are pointers, and are neither.
    unsigned visits = 0;
  };

  void gather(llvm::Value* value, const llvm::APInt& bits, const llvm::Instruction& point, Expression& expression,
              bool isOwn);
  Expression expressionOf(const Demand& demand, bool isRoot);
  [[nodiscard]] bool showsItsState(const llvm::Value& value) const;
  void keepOrigins(llvm::Value* pointer);
  llvm::Value* stateByValue(llvm::Value* pointer);
  void keep(llvm::Value* root);
  llvm::Value* test(const Demand& demand, bool isRoot, llvm::function_ref<llvm::Value*(llvm::Value*)> slow,
                    Code::Lazy fast, Code::Lazy other);
  llvm::Value* stateOfRoot(llvm::Value* root);
  llvm::Value* ofMerge(llvm::PHINode& merge);
  llvm::Value* ofTransfer(llvm::Value& arrival);
  llvm::Value* ofLoad(llvm::LoadInst& load, const llvm::APInt& bits);
  llvm::Value* join(llvm::Type* type, llvm::function_ref<llvm::Value*(unsigned, unsigned)> pieceAt);

  const Emission& emission_;
  Code& code_;
  const llvm::DataLayout& layout_;
  const UnsetFlow& flow_;
  Shadow& shadow_;
  llvm::DenseMap<const llvm::Instruction*, unsigned> writesBefore_;  // distinct in each block
  llvm::DenseMap<llvm::Value*, llvm::Value*> roots_;                 // null until it is emitted
  llvm::SmallVector<llvm::Value*> unplanned_;
  llvm::DenseSet<const llvm::Value*> traced_;
  llvm::SmallVector<llvm::Instruction*> origins_;
  llvm::SmallVector<std::pair<llvm::PHINode*, llvm::PHINode*>> openMerges_;
  Expression expression_;                             // of the cold path that is being written
  llvm::DenseMap<llvm::Value*, llvm::Value*> parts_;  // and the states that it has
};

}  // namespace belay::compiler
