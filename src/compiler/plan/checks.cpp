#include "compiler/plan/checks.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/callees.h"

namespace belay::compiler {
namespace {

using namespace llvm;

constexpr std::uint64_t kLargestAccess = 256;  // a larger one is a range, which the runtime can shorten
constexpr std::size_t kLookBack = 32;
constexpr std::int32_t kLikelyRun = 4;  // bytes that usually follow one in no struct

Extent hull(Extent one, Extent other) { return {std::min(one.low, other.low), std::max(one.high, other.high)}; }

}  // namespace

CheckPlan::CheckPlan(Function& function, const Compilation& compilation, const DominatorTree& dominators,
                     Origins& origins, bool optimise)
    : compilation_(compilation),
      layout_(function.getDataLayout()),
      dominators_(dominators),
      origins_(origins),
      optimise_(optimise) {
  for (const Marker& marker : markersIn(function)) {
    if (marker.kind() != MarkerKind::Access) continue;
    if (const Origin origin = origins.of(marker.pointer()); !origin.staysNear) origins.needBothBounds(origin.base);
  }
  const auto blocks = to_vector(ReversePostOrderTraversal<Function*>(&function));
  numberEpochs(blocks);
  for (BasicBlock* block : blocks) planBlock(*block);
  for (std::size_t index = 0; index < groups.size(); ++index) findLeader(index);
}

void CheckPlan::numberEpochs(ArrayRef<BasicBlock*> blocks) {
  for (BasicBlock* block : blocks) {
    const auto last = find_if(reverse(*block), mayEndBlock);
    if (last != block->rend()) lastEnd_[block] = &*last;
  }
  // A block where different epochs meet starts its own.
  for (bool changed = true; changed;) {
    changed = false;
    for (BasicBlock* block : blocks) {
      Epoch epoch = block->isEntryBlock() || epochAtEntry_.lookup(block) == block ? block : nullptr;
      for (const BasicBlock* predecessor : predecessors(block)) {
        const Epoch incoming = lastEnd_.lookup_or(predecessor, epochAtEntry_.lookup(predecessor));
        if (incoming != nullptr) epoch = epoch == nullptr || epoch == incoming ? incoming : block;
      }
      changed |= std::exchange(epochAtEntry_[block], epoch) != epoch;
    }
  }
}

void CheckPlan::planBlock(BasicBlock& block) {
  Epoch epoch = epochAtEntry_.lookup(&block);
  openGroups_.clear();
  for (Instruction& instruction : block) {
    if (!isMarker(instruction)) {
      if (mayEndBlock(instruction)) epoch = &instruction;
      if (isRealCall(instruction) || isa<LifetimeIntrinsic>(instruction)) firstWidenable_ = groups.size();
      if (epoch == &instruction || !isGuaranteedToTransferExecutionToSuccessor(&instruction)) openGroups_.clear();
      noteAllocation(instruction, epoch);
      continue;
    }
    const Marker marker(cast<CallInst>(instruction));
    if (!marker.checksBounds()) continue;
    const std::optional<std::uint64_t> size =
        marker.kind() == MarkerKind::Access ? marker.constantSize() : std::nullopt;
    if (size && *size <= kLargestAccess) {
      planAccess(marker, static_cast<std::int64_t>(*size), epoch);
    } else {
      others.push_back(marker);
    }
  }
}

/// A `new` that returns has returned a block of the size that was asked for.
void CheckPlan::noteAllocation(Instruction& instruction, Epoch epoch) {
  auto* call = dyn_cast<CallBase>(&instruction);
  if (call == nullptr || heapCallOf(*call) != HeapCall::Allocate) return;
  const StringRef name = call->getCalledFunction()->getName();
  const auto* size = dyn_cast<ConstantInt>(call->getArgOperand(0));
  if (name.starts_with("_Z") && !name.contains("nothrow") && size != nullptr && size->getValue().isIntN(31)) {
    known_[call].push_back({call, {0, size->getSExtValue()}, epoch});
  }
}

void CheckPlan::planAccess(Marker marker, std::int64_t size, Epoch epoch) {
  const auto [anchor, offset] = optimise_ ? anchorOf(marker.pointer(), layout_) : Anchored{marker.pointer(), 0};
  const Extent extent{offset, offset + size};
  // One that is known to be faulty is reported wherever it stands.
  const Coverage covered =
      optimise_ && !knownSize(*anchor, layout_) ? coverage(anchor, extent, marker.call(), epoch) : Coverage::None;
  const auto open = optimise_ ? openGroups_.find(anchor) : openGroups_.end();
  const bool canJoin = open != openGroups_.end() && (open->second >= firstWidenable_ || covered == Coverage::Whole);
  Group* group = canJoin ? &groups[open->second] : nullptr;
  if (group != nullptr && hull(group->extent, extent).high - hull(group->extent, extent).low <= abi::kLargestGroup) {
    // It joins even if it is covered, so that it is reported and diverted with the others.
    group->extent = hull(group->extent, extent);
    if (covered == Coverage::None) group->coverage = Coverage::None;
    group->members.push_back({marker, extent});
  } else if (covered != Coverage::Whole) {
    openGroups_[anchor] = groups.size();
    groups.push_back({anchor, extent, covered, lowestChecked(anchor, marker.call()), {{marker, extent}}});
    groupEpochs_.push_back(epoch);
    if (auto& known = accesses_[origins_.of(anchor).base]; known.size() < kLookBack) known.push_back(&marker.call());
  }
  if (covered != Coverage::Whole) known_[anchor].push_back({&marker.call(), extent, epoch});
}

void CheckPlan::findLeader(std::size_t index) {
  Group& group = groups[index];
  group.tested = group.likely = group.extent;
  if (!optimise_ || group.coverage != Coverage::None || knownSize(*origins_.of(group.anchor).base, layout_) ||
      isa<Constant>(group.anchor)) {
    return;
  }
  SmallVector<std::size_t, 2>& candidates = candidates_[{group.anchor, groupEpochs_[index]}];
  for (const std::size_t candidate : ArrayRef(candidates).take_back(kLookBack)) {
    Group& leader = groups[candidate];
    if (group.extent.low < leader.likely.low || group.extent.high > leader.likely.high ||
        !dominators_.dominates(&leader.members.front().marker.call(), &group.members.front().marker.call())) {
      continue;
    }
    leader.tested = hull(leader.tested, group.extent);
    leader.leads = true;
    group.leader = candidate;
    return;
  }
  for (const auto& [marker, extent] : group.members) {
    const MarkedSite& site = marker.site(compilation_);
    group.likely =
        hull(group.likely, {extent.low - site.objectBefore, extent.low + std::max(site.objectAfter, kLikelyRun)});
  }
  candidates.push_back(index);
}

Coverage CheckPlan::coverage(Value* anchor, Extent extent, const Instruction& point, Epoch epoch) const {
  const auto found = known_.find(anchor);
  if (found == known_.end()) return Coverage::None;
  const Origin origin = origins_.of(anchor);
  const bool lastsForever = isa<GlobalValue>(origin.base);
  std::optional<Extent> checked;
  for (const Known& known : ArrayRef(found->second).take_back(kLookBack)) {
    if ((epoch != nullptr && known.epoch != epoch && !lastsForever) || !dominators_.dominates(known.point, &point)) {
      continue;
    }
    checked = hull(checked.value_or(known.extent), known.extent);
  }
  if (!checked || extent.high > checked->high) return Coverage::None;
  if (extent.low >= checked->low) return Coverage::Whole;
  if (extent.low < 0 || !origin.rises) return Coverage::None;
  return sourceOf(*origin.base) == Source::Value ? Coverage::Whole : Coverage::UnlessStray;
}

std::int64_t CheckPlan::lowestChecked(Value* anchor, const Instruction& point) const {
  std::int64_t lowest = origins_.staysAboveStart(origins_.of(anchor)) ? 0 : INT64_MAX;
  // A block's start never changes, and an anchor that rises from a checked pointer is above it too.
  for (std::int64_t rise = 0; optimise_;) {
    if (const auto found = known_.find(anchor); found != known_.end()) {
      for (const Known& known : ArrayRef(found->second).take_back(kLookBack)) {
        if (known.extent.low - rise < lowest && dominators_.dominates(known.point, &point)) {
          lowest = known.extent.low - rise;
        }
      }
    }
    auto* step = dyn_cast<GEPOperator>(anchor);
    const ConstantRange offsets = step != nullptr ? offsetsOf(*step, layout_) : ConstantRange::getFull(64);
    if (!offsets.getUnsignedMax().isIntN(40)) break;
    rise += offsets.getUnsignedMin().getSExtValue();
    anchor = step->getPointerOperand();
  }
  return lowest;
}

bool CheckPlan::wasAccessed(const Value* base, const Instruction& point) const {
  const auto found = accesses_.find(base);
  return found != accesses_.end() &&
         any_of(found->second, [&](const Instruction* access) { return dominators_.dominates(access, &point); });
}

bool CheckPlan::keepsBounds(const Loop& loop) const {
  const BasicBlock* before = loop.getLoopPredecessor();
  return optimise_ && before != nullptr && epochAtEntry_.lookup(loop.getHeader()) != loop.getHeader() &&
         !mayEndBlock(*before->getTerminator()) &&
         all_of(loop.blocks(), [&](const BasicBlock* block) { return !lastEnd_.contains(block); });
}

Coverage CheckPlan::coverageOf(Value* pointer, const Instruction& point) const {
  const auto [anchor, offset] = anchorOf(pointer, layout_);
  return optimise_ ? coverage(anchor, {offset, offset}, point, nullptr) : Coverage::None;
}

}  // namespace belay::compiler
