#include "compiler/plan/origins.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include "compiler/callees.h"
#include "compiler/markers.h"
#include "compiler/plan/lanes.h"

namespace belay::compiler {
namespace {

using namespace llvm;

constexpr int kOptimisticRounds = 12;
constexpr std::uint64_t kNearby = 1 << 16;

bool isMerge(const Value& value) { return isa<PHINode, SelectInst>(value) && value.getType()->isPointerTy(); }

/// The pointer that this one is computed from, or null.
Value* stepBack(Value& pointer, Origin& origin, const DataLayout& layout) {
  if (auto* step = dyn_cast<GEPOperator>(&pointer)) {
    const ConstantRange offsets = offsetsOf(*step, layout);
    origin.unmodified &= offsets == ConstantRange(APInt(64, 0));
    origin.rises &= offsets.getUnsignedMax().isIntN(40);
    origin.staysNear &= !offsets.isSizeLargerThan(kNearby);
    return step->getPointerOperand();
  }
  if (auto* alias = dyn_cast<GlobalAlias>(&pointer)) return alias->isInterposable() ? nullptr : alias->getAliasee();
  if (markerKindOf(pointer) == MarkerKind::Set) return Marker(cast<CallInst>(pointer)).operand(0);
  if (auto* frozen = dyn_cast<FreezeInst>(&pointer)) return frozen->getOperand(0);
  if (Operator::getOpcode(&pointer) == Instruction::IntToPtr) {
    auto* integer = dyn_cast<PtrToIntOperator>(cast<User>(pointer).getOperand(0));
    const bool isWhole =
        integer != nullptr && integer->getType()->isIntegerTy(64) && integer->getPointerAddressSpace() == 0;
    return isWhole ? integer->getPointerOperand() : nullptr;
  }
  auto* call = dyn_cast<IntrinsicInst>(&pointer);
  switch (call != nullptr ? call->getIntrinsicID() : Intrinsic::not_intrinsic) {
    case Intrinsic::ptrmask: origin.unmodified = origin.rises = false; [[fallthrough]];
    case Intrinsic::launder_invariant_group:
    case Intrinsic::strip_invariant_group:
    case Intrinsic::ptr_annotation: return call->getArgOperand(0);
    default: return nullptr;
  }
}

}  // namespace

Source sourceOf(Value& base) {
  if (isMerge(base)) return Source::Merge;
  if (const auto* parameter = dyn_cast<Argument>(&base)) {
    return parameter->hasPointeeInMemoryValueAttr() ? Source::Value : Source::Parameter;
  }
  if (loadedFrom(base)) return Source::Memory;
  const auto* member = dyn_cast<ExtractValueInst>(&base);
  const auto* call = dyn_cast<CallBase>(member != nullptr ? member->getAggregateOperand() : &base);
  if (call == nullptr || !isRealCall(*call) || call->isInlineAsm() || heapCallOf(*call) != HeapCall::None ||
      (modelOf(*call) != nullptr && modelOf(*call)->isBuiltIn)) {
    return Source::Value;
  }
  const Function* callee = call->getCalledFunction();
  return callee != nullptr && callee->hasFnAttribute(kLibraryAttribute) ? Source::Value : Source::Result;
}

iterator_range<Use*> choicesOf(Instruction& merge) {
  return drop_begin(merge.operands(), isa<SelectInst>(merge) ? 1 : 0);
}

Origins::Origins(Function& function, const Slots& slots) : layout_(function.getDataLayout()), slots_(slots) {
  SmallVector<Instruction*> merges;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
    for (Instruction& instruction : *block) {
      if (!isMerge(instruction)) continue;
      merges.push_back(&instruction);
      merges_[&instruction] = {};
    }
  }
  // Assume that each has one base until shown otherwise, as in optimistic value numbering.
  for (int round = 0, changed = 1; changed != 0; ++round) {
    changed = 0;
    for (Instruction* merge : merges) changed |= update(*merge, round < kOptimisticRounds) ? 1 : 0;
  }
  for (Instruction* merge : merges) {
    if (merges_[merge].base != merge) continue;
    for (const Use& choice : choicesOf(*merge)) {
      if (Value* base = of(choice).base; sourceOf(*base) != Source::Value) merged_.unionSets(merge, base);
    }
  }
}

bool Origins::update(Instruction& merge, bool mayRelax) {
  const Origin before = merges_[&merge];
  Origin after = before;
  after.base = nullptr;
  bool differs = !mayRelax && before.base == &merge;
  for (const Use& choice : choicesOf(merge)) {
    const Origin origin = of(choice);
    if (origin.base == nullptr) continue;
    after.unmodified &= origin.unmodified;
    after.rises &= origin.rises;
    after.staysNear &= origin.staysNear;
    if (origin.base == &merge) continue;
    differs |= after.base != nullptr && after.base != origin.base;
    after.base = origin.base;
  }
  if (differs || (!mayRelax && before.base != after.base)) after.base = &merge;
  merges_[&merge] = after;
  return before != after;
}

Origin Origins::of(Value* pointer) const {
  Origin origin;
  while (Value* earlier = stepBack(*pointer, origin, layout_)) pointer = earlier;
  if (slotOf(*pointer, slots_) != nullptr) return {pointer, false, false, false};  // it holds whatever was computed
  if (markerKindOf(*pointer) == MarkerKind::Ended) origin.unmodified = false;
  const auto merge = merges_.find(pointer);
  const Origin rest = merge != merges_.end() ? merge->second : Origin{pointer};
  return {rest.base, origin.unmodified && rest.unmodified, origin.rises && rest.rises,
          origin.staysNear && rest.staysNear};
}

void Origins::needBothBounds(Value* base) { bothBounds_.insert(merged_.getOrInsertLeaderValue(base)); }

bool Origins::needsBothBounds(Value* base) const {
  if (!slots_.empty()) return true;
  return bothBounds_.contains(merged_.contains(base) ? merged_.getLeaderValue(base) : base);
}

}  // namespace belay::compiler
