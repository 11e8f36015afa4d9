#include "compiler/optimize/loop_plan.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include "compiler/callees.h"

namespace belay::compiler {
namespace {

using namespace llvm;

constexpr unsigned kLargestLoop = 400;  // in instructions
constexpr unsigned kMostRanges = 12;
constexpr std::uint64_t kFewestRounds = 8, kFewestRoundsForShadow = 24;
constexpr unsigned kCountBits = 31;  // of rounds and of strides, so that no product wraps
constexpr std::int64_t kWidestRow = 4096;
constexpr std::uint64_t kLongestDenseStride = 64;  // beyond it, reading all the shadow between rounds does not pay

/// What is `first` in the first round, and `stride` more in each next.
struct Course {
  const SCEV* first;
  const SCEV* stride;
};

/// Accesses that move together, at offsets from `course`.
struct Row {
  Course course;
  SmallVector<std::pair<std::int64_t, std::int64_t>, 4> extents;
  SmallVector<Instruction*, 4> members;

  [[nodiscard]] std::int64_t low() const { return std::ranges::min(extents).first; }
  [[nodiscard]] std::int64_t high() const { return std::ranges::max(make_second_range(extents)); }

  [[nodiscard]] bool isDense() const {
    const auto* stride = dyn_cast<SCEVConstant>(course.stride);
    return stride != nullptr && stride->getAPInt().abs().ule(kLongestDenseStride);
  }

  /// Whether each round takes every byte up to where the next begins.
  [[nodiscard]] bool leavesNoGap() const {
    const auto* stride = dyn_cast<SCEVConstant>(course.stride);
    auto inOrder = extents;
    sort(inOrder);
    std::int64_t reached = low();
    for (const auto& [from, to] : inOrder) reached = from <= reached ? std::max(reached, to) : INT64_MIN;
    return stride != nullptr && reached != INT64_MIN && stride->getAPInt().abs().ule(reached - low());
  }
};

class Planner {
 public:
  Planner(Loop& loop, ScalarEvolution& evolution, const DominatorTree& dominators, const Compilation& compilation)
      : loop_(loop),
        evolution_(evolution),
        assuming_(evolution, loop),
        dominators_(dominators),
        compilation_(compilation),
        builder_(loop.getHeader()->getContext(), InstSimplifyFolder(loop.getHeader()->getDataLayout())),
        expander_(evolution, "") {
    builder_.SetInsertPoint(loop.getLoopPreheader()->getTerminator());
  }

  std::optional<LoopPlan> plan(const UnsetFlow* flow) {
    if (!isSimple() || !findLastRound()) return std::nullopt;
    unsigned left = 0;
    forEach([&](Instruction& instruction) {
      if (!isMarker(instruction)) return;
      const Marker marker(cast<CallInst>(instruction));
      if (cover(marker))
        plan_.needless.push_back(&instruction);
      else if (marker.kind() != MarkerKind::Use)
        ++left;
    });
    if (flow != nullptr) planShadow(*flow);
    if (plan_.needless.size() + plan_.allSet.size() <= left || checked_.size() > kMostRanges) return std::nullopt;
    expand();
    return std::move(plan_);
  }

 private:
  template <typename Visit>
  void forEach(Visit visit) const {
    for (BasicBlock* block : loop_.blocks()) for_each(*block, visit);
  }

  /// Whether it has one way out, at its end, and leaves all blocks as they are.
  [[nodiscard]] bool isSimple() const {
    unsigned size = 0;
    bool isSimple =
        loop_.getExitingBlock() == loop_.getLoopLatch() && loop_.getExitBlock() != nullptr && loop_.isSafeToClone();
    forEach([&](const Instruction& instruction) {
      const auto* call = dyn_cast<CallBase>(&instruction);
      const MarkerKind kind = markerKindOf(instruction);
      const bool onlyComputes = call == nullptr || call->onlyAccessesInaccessibleMemory() ||
                                (!call->isInlineAsm() && call->doesNotThrow() && call->willReturn() &&
                                 call->getMemoryEffects().getWithoutLoc(IRMemLocation::ErrnoMem).doesNotAccessMemory());
      isSimple &= onlyComputes && !mayRelease(instruction) && !isa<AllocaInst>(instruction) &&
                  kind != MarkerKind::Unset && !instruction.isVolatile() && !instruction.isAtomic();
      ++size;
    });
    return isSimple && size <= kLargestLoop;
  }

  [[nodiscard]] bool isAtHand(const SCEV* value) const {
    return evolution_.isLoopInvariant(value, &loop_) && expander_.isSafeToExpandAt(value, &*builder_.GetInsertPoint());
  }

  /// Markers may not return, so the count does not rest on the loop's being free of undefined behaviour.
  bool findLastRound() {
    const SCEV* count = assuming_.getBackedgeTakenCount();
    if (isa<SCEVCouldNotCompute>(count) || !isAtHand(count) || evolution_.getTypeSizeInBits(count->getType()) > 64 ||
        evolution_.getUnsignedRangeMax(count).ult(kFewestRounds - 1)) {
      return false;
    }
    lastRound_ = evolution_.getNoopOrZeroExtend(count, builder_.getInt64Ty());
    return true;
  }

  std::optional<Course> courseOf(Value* value) {
    if (!value->getType()->isIntegerTy(64) && value->getType() != builder_.getPtrTy()) return std::nullopt;
    Course course{assuming_.getSCEV(value), evolution_.getZero(builder_.getInt64Ty())};
    if (!evolution_.isLoopInvariant(course.first, &loop_)) {
      const SCEVAddRecExpr* steps = assuming_.getAsAddRec(value);
      if (steps == nullptr || steps->getLoop() != &loop_ || !steps->isAffine()) return std::nullopt;
      course = {steps->getStart(), steps->getStepRecurrence(evolution_)};
    }
    const bool hasOneBase =
        !value->getType()->isPointerTy() || isa<SCEVUnknown>(evolution_.getPointerBase(course.first));
    return hasOneBase && isAtHand(course.first) && isAtHand(course.stride) ? std::optional(course) : std::nullopt;
  }

  bool join(SmallVectorImpl<Row>& rows, Instruction& member, Value* pointer, std::int64_t size) {
    const std::optional<Course> course = courseOf(pointer);
    if (!course) return false;
    std::int64_t offset = 0;
    Row* row = find_if(rows, [&](const Row& known) {
      const std::optional<APInt> distance = evolution_.computeConstantDifference(course->first, known.course.first);
      offset = distance ? distance->getSExtValue() : 0;
      return known.course.stride == course->stride && distance && distance->abs().ult(kWidestRow);
    });
    if (row == rows.end()) {
      row = &rows.emplace_back(Row{*course});
      offset = 0;
    }
    row->extents.emplace_back(offset, offset + size);
    row->members.push_back(&member);
    return true;
  }

  bool cover(const Marker& marker) {
    if (marker.kind() == MarkerKind::Access) {
      const std::uint64_t size = marker.constantSize().value_or(UINT64_MAX);
      return size < kWidestRow && !isBoundToFault(marker, compilation_) &&
             join(checked_, marker.call(), marker.pointer(), static_cast<std::int64_t>(size));
    }
    if (marker.kind() != MarkerKind::Subscript && !marker.call().hasFnAttr(kHoldsIndexToCount)) return false;
    const std::optional<Course> index = courseOf(marker.index());
    if (!index || !loop_.isLoopInvariant(marker.count())) return false;
    indexes_.emplace_back(*index, marker.count());
    return true;
  }

  /// The loop's values that may be unset although `known` and all from outside but pointers are set.
  SmallPtrSet<const Value*, 8> findDoubtful(const UnsetFlow& flow, const SmallPtrSetImpl<Instruction*>& known) const {
    SmallPtrSet<const Value*, 8> doubtful;
    for (std::size_t before = SIZE_MAX; std::exchange(before, doubtful.size()) != doubtful.size();) {
      forEach([&](Instruction& instruction) {
        const auto passesDoubt = [&](const Use& operand) {
          return flow.at(operand) &&
                 (loop_.isLoopInvariant(operand) ? !canBeGiven(*operand) : doubtful.contains(operand));
        };
        const auto isDoubtful = [&] {
          if (isa<StoreInst>(instruction)) return passesDoubt(instruction.getOperandUse(0));
          if (!isa<LoadInst>(instruction) && !isRealCall(instruction))
            return any_of(instruction.operands(), passesDoubt);
          return flow.of(&instruction) && !known.contains(&instruction);
        };
        if (isDoubtful()) doubtful.insert(&instruction);
      });
    }
    return doubtful;
  }

  static bool canBeGiven(const Value& value) {
    return value.getType()->isIntOrIntVectorTy() || value.getType()->isFPOrFPVectorTy();
  }

  void planShadow(const UnsetFlow& flow) {
    const DataLayout& layout = loop_.getHeader()->getDataLayout();
    forEach([&](Instruction& instruction) {
      Value* pointer = getLoadStorePointerOperand(&instruction);
      if (pointer == nullptr || !hasState(*getLoadStoreType(&instruction), layout)) return;
      const bool isLoad = isa<LoadInst>(instruction);
      if (isLoad ? flow.of(&instruction) && !instruction.getType()->isPointerTy()
                 : dominators_.dominates(instruction.getParent(), loop_.getLoopLatch())) {
        join(isLoad ? read_ : written_, instruction, pointer, layout.getTypeStoreSize(getLoadStoreType(&instruction)));
      }
    });
    SmallPtrSet<Instruction*, 8> known;
    erase_if(read_, [](const Row& row) { return !row.isDense() && !row.leavesNoGap(); });
    for (const Row& row : read_) known.insert_range(row.members);
    // An unset value that is stored could land in what is read later.
    const SmallPtrSet<const Value*, 8> doubtful = findDoubtful(flow, known);
    if (any_of(doubtful, IsaPred<StoreInst>) || read_.size() + written_.size() > kMostRanges) {
      read_.clear();
      written_.clear();
    }
    const auto isRead = [this](const Row& row) {
      return any_of(read_, [&](const Row& other) { return liesWithin(row, other); });
    };
    // Nor may bytes count as set early where another load could meet them.
    if (any_of(doubtful, IsaPred<LoadInst>)) erase_if(written_, std::not_fn(isRead));
    erase_if(written_, [&](const Row& row) { return !isRead(row) && !row.leavesNoGap(); });
    for (const Row& row : concat<Row>(read_, written_)) append_range(plan_.allSet, row.members);
    erase_if(written_, isRead);
    SmallSetVector<Value*, 4> given;
    forEach([&](Instruction& instruction) {
      for (const Use& operand : instruction.operands()) {
        if (loop_.isLoopInvariant(operand) && canBeGiven(*operand) && flow.at(operand)) given.insert(operand);
      }
    });
    plan_.given = given.takeVector();
  }

  bool liesWithin(const Row& part, const Row& whole) const {
    const std::optional<APInt> offset = evolution_.computeConstantDifference(part.course.first, whole.course.first);
    return offset && offset->abs().ult(kWidestRow) && part.course.stride == whole.course.stride &&
           part.low() + offset->getSExtValue() >= whole.low() && part.high() + offset->getSExtValue() <= whole.high();
  }

  Value* valueOf(const SCEV* value) {
    return expander_.expandCodeFor(value, value->getType(), builder_.GetInsertPoint());
  }

  void require(Value* condition) {
    plan_.mayPay = builder_.CreateLogicalAnd(plan_.mayPay, builder_.CreateFreeze(condition));
  }

  /// How far the course gets.
  Value* travelOf(const Course& course) {
    Value* stride = valueOf(course.stride);
    constexpr std::uint64_t kHalf = std::uint64_t{1} << (kCountBits - 1);
    require(builder_.CreateICmpULT(builder_.CreateAdd(stride, builder_.getInt64(kHalf)), builder_.getInt64(2 * kHalf)));
    return builder_.CreateMul(stride, valueOf(lastRound_));
  }

  LoopPlan::Bytes bytesOf(const Row& row) {
    Value* travel = travelOf(row.course);
    const auto* stride = dyn_cast<SCEVConstant>(row.course.stride);
    Value* falls = stride != nullptr ? builder_.getInt1(stride->getAPInt().isNegative()) : builder_.CreateIsNeg(travel);
    Value* lowest =
        builder_.CreateAdd(builder_.CreateSelect(falls, travel, builder_.getInt64(0)), builder_.getInt64(row.low()));
    Value* length = builder_.CreateSelect(falls, builder_.CreateNeg(travel), travel);
    return {builder_.CreatePtrAdd(valueOf(row.course.first), lowest),
            builder_.CreateAdd(length, builder_.getInt64(row.high() - row.low()))};
  }

  void expand() {
    const std::uint64_t fewest = read_.empty() && written_.empty() ? kFewestRounds : kFewestRoundsForShadow;
    plan_.mayPay = builder_.CreateICmpULT(builder_.CreateSub(valueOf(lastRound_), builder_.getInt64(fewest - 1)),
                                          builder_.getInt64((std::uint64_t{1} << kCountBits) - fewest));
    require(
        builder_.CreateNot(expander_.expandCodeForPredicate(&assuming_.getPredicate(), &*builder_.GetInsertPoint())));
    for (const auto& [index, count] : indexes_) {
      Value* first = valueOf(index.first);
      require(builder_.CreateICmpULT(first, count));
      require(builder_.CreateICmpULT(builder_.CreateAdd(first, travelOf(index)), count));
    }
    for (const Row& row : checked_) plan_.inBlocks.push_back(bytesOf(row));
    for (const Row& row : read_) plan_.read.push_back(bytesOf(row));
    for (const Row& row : written_) plan_.written.push_back(bytesOf(row));
  }

  Loop& loop_;
  ScalarEvolution& evolution_;
  PredicatedScalarEvolution assuming_;
  const DominatorTree& dominators_;
  const Compilation& compilation_;
  IRBuilder<InstSimplifyFolder> builder_;
  SCEVExpander expander_;
  LoopPlan plan_{&loop_};
  const SCEV* lastRound_ = nullptr;
  SmallVector<Row, 4> checked_, read_, written_;
  SmallVector<std::pair<Course, Value*>, 4> indexes_;
};

}  // namespace

std::optional<LoopPlan> planLoop(Loop& loop, ScalarEvolution& evolution, const DominatorTree& dominators,
                                 const UnsetFlow* flow, const Compilation& compilation) {
  return Planner(loop, evolution, dominators, compilation).plan(flow);
}

}  // namespace belay::compiler
