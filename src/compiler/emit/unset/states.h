// The states of a function's values; see rules.h.
//
// The hot path computes none. It only tests whether anything that went into a value had unset bits, and if so a cold
// path works the state out. A *root* is a value whose state is kept: one that is used in another block or after a
// write, or a merge. A load that is used straight away has its shadow tested at the use instead.
#pragma once

#include "compiler/emit/unset/rules.h"
#include "compiler/emit/unset/shadow.h"

namespace belay::compiler {

/// A value that is needed at a place.
struct Demand {
  llvm::Value* value;
  llvm::Instruction* point;
  std::optional<llvm::APInt> bits;  ///< Those that matter, if not all.
};

struct Expression {
  /// The roots and the fresh loads that it is made of, with the bits of each that matter.
  llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> leaves;
  llvm::SmallPtrSet<const llvm::Value*, 8> steps;
  llvm::SmallPtrSet<const llvm::Value*, 4> byValue;  ///< The leaves that are pointers, and are neither.
  Passage passage = Passage::Moves;                  ///< Of its least simple step.
  unsigned visits = 0;
};

class States {
 public:
  /// To be made before any code is added to the function.
  States(const Emission& emission, Provenances& provenances, const UnsetFlow& flow, Shadow& shadow);

  /// Every demand is to be announced before any is met.
  void announce(const Demand& demand);

  /// Makes the tests, at the demand's place. `other` is one more test.
  llvm::Value* ifUnset(const Demand& demand, Code::Lazy slow, Code::Lazy fast = nullptr, Code::Lazy other = nullptr);

  /// Whether the tests for the stored value show the bytes that it replaces to be set.
  bool testsPlaceOf(const llvm::StoreInst& store, const Demand& demand);

  /// The state, at the demand's place.
  llvm::Value* stateAt(const Demand& demand);

  /// Inside `slow`: the state of one of the value's parts, or null if it is set.
  llvm::Value* stateOfPart(llvm::Value* part);

  /// The same, with zero for null.
  llvm::Value* stateOf(llvm::Value* part);

  /// Inside `slow`: what was tested.
  [[nodiscard]] const Expression& expression() const { return expression_; }

  /// Inside `slow`: the value, if it is a leaf whose state is in the shadow.
  [[nodiscard]] llvm::LoadInst* freshLoad(llvm::Value* value) const;

  /// The arguments for `traceUnset`.
  std::pair<llvm::Value*, llvm::Value*> lineageOf(const llvm::Value* value);

  /// Whether the value is a pointer that has the pattern if it is unset.
  [[nodiscard]] bool showsItsState(const llvm::Value& value) const;

  /// Each load that such a pointer can come from still has to note where it began.
  void keepOrigins(llvm::Value* pointer);

  /// Inside `slow`: tells the runtime where the value's unset bits are from.
  void trace(llvm::Value* value);

  /// Calls `visit` with the offset and the size of each piece of a value of this type.
  void forEachPiece(llvm::Type* type, llvm::function_ref<void(unsigned, unsigned)> visit) const;
  llvm::Value* piece(llvm::Value* bits, unsigned offset);

  /// Whether the load's shadow at `point` is still what it was.
  [[nodiscard]] bool isFresh(const llvm::Instruction& load, const llvm::Instruction& point) const;

  void finish();

 private:
  void gather(llvm::Value* value, const llvm::APInt& bits, const llvm::Instruction& point, Expression& expression,
              bool isOwn);
  Expression expressionOf(const Demand& demand, bool isRoot);
  void keep(llvm::Value* root);
  std::function<llvm::Value*()> testOfLeaf(llvm::Value* leaf, const llvm::APInt& bits, llvm::Value* state);
  llvm::Value* test(const Demand& demand, bool isRoot, Code::Lazy slow, Code::Lazy fast, Code::Lazy other);
  llvm::Value* unionOf(llvm::Value* one, llvm::Value* other);
  llvm::Value* stateOfRoot(llvm::Value* root);
  llvm::Value* ofMerge(llvm::PHINode& merge);
  llvm::Value* ofTransfer(llvm::Value& arrival);
  llvm::Value* ofLoad(llvm::LoadInst& load, const llvm::APInt& bits);
  llvm::Value* join(llvm::Type* type, llvm::function_ref<llvm::Value*(unsigned, unsigned)> pieceAt);

  const Emission& emission_;
  Code& code_;
  const llvm::DataLayout& layout_;
  Provenances& provenances_;
  const UnsetFlow& flow_;
  Shadow& shadow_;
  llvm::DenseMap<const llvm::Instruction*, unsigned> writesBefore_;  // distinct in each block
  llvm::DenseMap<llvm::Value*, llvm::Value*> roots_;                 // null until it is emitted
  llvm::DenseMap<std::pair<llvm::Value*, llvm::Value*>, llvm::Value*> unions_;
  llvm::SmallVector<llvm::Value*> unplanned_;
  llvm::DenseSet<const llvm::Value*> traced_;
  llvm::SmallVector<llvm::Instruction*> origins_;
  llvm::SmallVector<std::pair<llvm::PHINode*, llvm::PHINode*>> openMerges_;
  Expression expression_;                             // of the cold path that is being written
  llvm::DenseMap<llvm::Value*, llvm::Value*> parts_;  // and the states that it has
};

}  // namespace belay::compiler
