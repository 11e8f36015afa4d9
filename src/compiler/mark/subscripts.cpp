// Holds subscripts on array members and inner dimensions to those arrays. The IR gives the index and the length;
// the facts say whether that length binds.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/mark/mark.h"
#include "compiler/markers.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;
using Use = SubscriptFact::Use;

struct Subscript {
  Value* index = nullptr;
  Value* count = nullptr;
  std::uint64_t declaredCount = 0;
};

/// Clang writes `a[i]` as a step into an array type, and `a[i][j]` with variable rows as `a + i * length + j`.
Subscript subscriptIn(GetElementPtrInst& step) {
  if (const auto* array = dyn_cast<ArrayType>(step.getSourceElementType());
      array != nullptr && step.getNumIndices() == 2) {
    return {step.getOperand(2), ConstantInt::get(step.getOperand(2)->getType(), array->getNumElements()),
            array->getNumElements()};
  }
  const auto* row = dyn_cast<GetElementPtrInst>(step.getPointerOperand());
  Value* length = nullptr;
  if (step.getNumIndices() == 1 && row != nullptr && row->getNumIndices() == 1 &&
      row->getDebugLoc() == step.getDebugLoc() && match(row->getOperand(1), m_Mul(m_Value(), m_Value(length)))) {
    return {step.getOperand(1), length, 0};
  }
  return {};
}

/// The most lenient of the facts that fit.
const SubscriptFact* factFor(const Facts& facts, const Subscript& subscript, std::uint64_t elementSize) {
  const SubscriptFact* chosen = nullptr;
  for (const SubscriptFact& fact : facts.subscripts) {
    if (fact.count != subscript.declaredCount || fact.elementSize != elementSize) continue;
    if (chosen == nullptr || fact.use < chosen->use) chosen = &fact;
  }
  return chosen != nullptr && chosen->use != Use::Unbounded ? chosen : nullptr;
}

}  // namespace

void markSubscript(IRBuilderBase& builder, const SubscriptFact& fact, Value* element, Value* index, Value* count,
                   Compilation& compilation) {
  // A reference may be made only for its address, so it may be to the end.
  if (fact.use == Use::Reference) {
    index = builder.CreateSelect(builder.CreateICmpEQ(index, count), builder.getInt64(0), index);
  }
  const MarkedSite site{.expression = fact.expression,
                        .flags = static_cast<std::uint8_t>(fact.use == Use::Write ? abi::kWrite : 0),
                        .array = fact.array,
                        .elementSize = fact.elementSize};
  Marker::create(builder, MarkerKind::Subscript, compilation, site, {element, index, count});
}

void markSubscripts(Function& function, Compilation& compilation) {
  for (Instruction& instruction : instructions(function)) {
    auto* step = dyn_cast<GetElementPtrInst>(&instruction);
    if (step == nullptr || !step->getName().starts_with("arrayidx") || step->getAddressSpace() != 0) continue;
    const Subscript subscript = subscriptIn(*step);
    if (subscript.index == nullptr || !subscript.index->getType()->isIntegerTy(64)) continue;
    const auto* constant = dyn_cast<ConstantInt>(subscript.index);
    if (constant != nullptr && constant->getValue().ult(subscript.declaredCount)) continue;
    const std::uint64_t elementSize = function.getDataLayout().getTypeAllocSize(step->getResultElementType());
    if (const SubscriptFact* fact = factFor(compilation.facts.at(step->getDebugLoc()), subscript, elementSize)) {
      IRBuilder<> builder(step->getNextNode());
      builder.SetCurrentDebugLocation(step->getDebugLoc());
      markSubscript(builder, *fact, step, subscript.index, subscript.count, compilation);
    }
  }
}

}  // namespace belay::compiler
