#include "compiler/emit/unset/shadow.h"

#include <llvm/IR/Operator.h>

#include "compiler/callees.h"
#include "compiler/emit/checks.h"

namespace belay::compiler {

using namespace llvm;

namespace {

/// Moves the working-out of a shadow's address up to `point`, unless that is one of its steps.
void moveUp(Instruction& shadow, Instruction& point) {
  SmallVector<Instruction*, 3> steps{&shadow};
  while (!isa<PtrToIntInst>(steps.back()) && isa<Instruction>(steps.back()->getOperand(0))) {
    steps.push_back(cast<Instruction>(steps.back()->getOperand(0)));
  }
  if (is_contained(steps, &point)) return;
  for (Instruction* step : reverse(steps)) {
    if (point.comesBefore(step)) step->moveBefore(point.getIterator());
  }
}

}  // namespace

Value* Shadow::of(Value* pointer) {
  const auto [anchor, offset] = anchorOf(pointer, code_.function.getDataLayout());
  return at(anchor, ofAnchor(anchor), offset);
}

Value* Shadow::at(const Value* anchor, Value* base, std::int64_t offset) {
  return code_.CreateConstGEP1_64(code_.getInt8Ty(), base,
                                  offset + (flow_.privateLocal(anchor) != nullptr ? 0 : abi::kShadowSkew));
}

/// The outermost loop around the builder's position that the value is invariant in, and that calls nothing.
const Loop* Shadow::quietLoopAround(const Value* value) {
  const Loop* found = nullptr;
  for (const Loop* loop = emission_.loops.getLoopFor(code_.GetInsertBlock()); loop != nullptr && code_.optimised;
       loop = loop->getParentLoop()) {
    const auto [entry, isNew] = isQuiet_.try_emplace(loop);
    if (isNew) {
      entry->second = loop->getLoopPredecessor() != nullptr &&
                      none_of(loop->blocks(), [](const BasicBlock* block) { return any_of(*block, isProgramCall); });
    }
    if (!entry->second || !loop->isLoopInvariant(value) || value == loop->getLoopPredecessor()->getTerminator()) break;
    found = loop;
  }
  return found;
}

Value* Shadow::ofAnchor(Value* anchor) {
  if (AllocaInst* local = flow_.privateLocal(anchor)) {
    Value*& twin = twins_[local];
    if (twin == nullptr) {
      twin = new AllocaInst(local->getAllocatedType(), 0, local->getArraySize(), local->getAlign(), "",
                            local->getIterator());
    }
    return twin;
  }
  Instruction* point = &*code_.GetInsertPoint();
  for (Instruction* known : ArrayRef(known_[anchor]).take_back(code_.optimised ? 8 : 0)) {
    if (known->getParent() == point->getParent() && point->comesBefore(known)) moveUp(*known, *point);
    if (dominators_.dominates(known, point) &&
        (known->getParent() == point->getParent() || !isa<Constant, AllocaInst>(anchor) ||
         quietLoopAround(known) != nullptr)) {
      return known;
    }
  }
  // An element's shadow is as far from the array's, unless the index can be large enough to leave the margin.
  auto* step = dyn_cast<GEPOperator>(anchor);
  if (step != nullptr && quietLoopAround(anchor) == nullptr &&
      quietLoopAround(anchorOf(step->getPointerOperand(), code_.function.getDataLayout()).anchor) != nullptr &&
      offsetsOf(*step, code_.function.getDataLayout()).abs().getUnsignedMax().ult(abi::kShadowMargin / 2)) {
    Value* array = anchorOf(step->getPointerOperand(), code_.function.getDataLayout()).anchor;
    return code_.CreateGEP(code_.getInt8Ty(), ofAnchor(array), distanceFrom(code_, array, anchor));
  }
  const IRBuilderBase::InsertPointGuard guard(code_);
  if (const Loop* loop = quietLoopAround(anchor)) code_.SetInsertPoint(loop->getLoopPredecessor()->getTerminator());
  Value* shadow = code_.shadowOf(code_.address(anchor));
  if (auto* made = dyn_cast<Instruction>(shadow)) known_[anchor].push_back(made);
  return shadow;
}

Value* Shadow::load(Value* shadow, std::uint64_t size) {
  return code_.CreateAlignedLoad(code_.getIntNTy(8 * size), shadow, Align(1));
}

Value* Shadow::isFlagged(Value* shadow, std::uint64_t size) {
  const std::uint64_t length = std::min<std::uint64_t>(std::bit_floor(size), size > 32 ? 16 : 8);
  Value* flags = nullptr;
  for (std::uint64_t done = 0; done < size; done += length) {
    Value* word = code_.CreateAlignedLoad(
        length == 16 ? FixedVectorType::get(code_.getInt64Ty(), 2) : static_cast<Type*>(code_.getIntNTy(8 * length)),
        code_.CreateConstGEP1_64(code_.getInt8Ty(), shadow, std::min(done, size - length)), Align(1));
    flags = flags != nullptr ? code_.CreateOr(flags, word) : word;
  }
  return code_.CreateIsNotNull(code_.CreateBitCast(flags, code_.getIntNTy(8 * length)));
}

void Shadow::write(Value* shadow, std::uint64_t size, std::uint8_t code) {
  if (size <= kLargestInline) {
    const std::uint64_t length = std::min<std::uint64_t>(std::bit_floor(size), 16);
    Value* codes = code_.getInt(APInt::getSplat(8 * length, APInt(8, code)));
    if (length == 16) codes = code_.CreateBitCast(codes, FixedVectorType::get(code_.getInt64Ty(), 2));
    for (std::uint64_t done = 0; done < size; done += length) {
      code_.CreateAlignedStore(
          codes, code_.CreateConstGEP1_64(code_.getInt8Ty(), shadow, std::min(done, size - length)), Align(1));
    }
  } else if (size <= 4 * kLargestInline) {
    code_.CreateMemSetInline(shadow, Align(1), code_.getInt8(code), code_.getInt64(size));
  } else {
    code_.CreateMemSet(shadow, code_.getInt8(code), size, Align(1));
  }
}

void Shadow::setSoon(Value* pointer, std::uint64_t size) {
  const auto [anchor, offset] = anchorOf(pointer, code_.function.getDataLayout());
  runs_.try_emplace(anchor, Run{&*code_.GetInsertPoint()}).first->second.extents.emplace_back(offset, offset + size);
}

void Shadow::flush() {
  const IRBuilderBase::InsertPointGuard guard(code_);
  for (auto& [anchor, run] : runs_) {
    code_.SetInsertPoint(run.point);
    Value* base = ofAnchor(anchor);
    sort(run.extents);
    for (std::size_t next = 0; next < run.extents.size();) {
      auto [low, high] = run.extents[next];
      for (; next < run.extents.size() && run.extents[next].first <= high; ++next) {
        high = std::max(high, run.extents[next].second);
      }
      write(at(anchor, base, low), high - low);
    }
  }
  runs_.clear();
}

}  // namespace belay::compiler
