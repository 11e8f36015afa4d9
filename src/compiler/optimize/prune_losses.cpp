#include "compiler/optimize/prune_losses.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>

#include "compiler/callees.h"
#include "compiler/markers.h"
#include "compiler/objects.h"
#include "compiler/optimize/destroyers.h"
#include "compiler/optimize/later_losses.h"

namespace belay::compiler {
namespace {

using namespace llvm;

constexpr std::size_t kMostBlocks = 48;
constexpr unsigned kMostUsers = 64;
constexpr unsigned kMostLinks = 4;

const Value* baseOf(const Value* pointer) { return getUnderlyingObject(pointer, 0); }
bool isOfLocal(const Value* pointer) { return isa<AllocaInst>(baseOf(pointer)); }
bool overwritesMemory(const Marker& loss) { return !isa<ConstantPointerNull>(loss.operand(2)); }

bool isNeverOnHeap(const Value* base) { return isa<Constant, AllocaInst>(base) || isOnlyFill(base); }

class LossPruner {
 public:
  LossPruner(Function& function, const Compilation& compilation, const DominatorTree& dominators,
             const Destroyers* last)
      : compilation_(compilation), dominators_(dominators), last_(last) {
    if (last != nullptr) later_.emplace(function);
  }

  bool isNeedless(const Marker& loss) {
    const Value* base = baseOf(loss.pointer());
    if (isNeverOnHeap(base) || base == baseOf(loss.operand(1))) return true;
    if (!compilation_.uses(Optimisation::Losses)) return false;
    const MarkedSite& site = loss.site(compilation_);
    if (isSettledElsewhere(loss, base) || (later_ && !site.isKeptToTheEnd && later_->follow(loss))) return true;
    SmallPtrSet<const Value*, 8> seen;
    return !overwritesMemory(loss) && isHeldElsewhere(base, loss.call(), last_ != nullptr && !site.ownsParameter, seen);
  }

 private:
  /// Whether the block is released, or is stamped again before any search could matter.
  bool isSettledElsewhere(const Marker& loss, const Value* base) const {
    if (base->hasNUsesOrMore(kMostUsers)) return false;
    const CallInst& point = loss.call();
    const MarkedSite& site = loss.site(compilation_);
    return any_of(base->users(), [&](const User* user) {
      const auto* call = dyn_cast<CallBase>(user);
      if (call == nullptr || call == &point || call->getFunction() != point.getFunction()) return false;
      // What follows a call may yet turn out never to run.
      const bool followsSoon =
          !site.isKeptToTheEnd && call->getParent() == point.getParent() && point.comesBefore(call);
      if (heapCallOf(*call) == HeapCall::Release) {
        return call->getArgOperand(0) == base && (followsSoon || dominators_.dominates(call, &point));
      }
      if (!followsSoon || overwritesMemory(loss) || markerKindOf(*call) != MarkerKind::Loss ||
          call->getArgOperand(1) != base) {
        return false;
      }
      const MarkedSite& later = Marker(*const_cast<CallInst*>(cast<CallInst>(call))).site(compilation_);
      return (later.fate == abi::Fate::Unknown) == (site.fate == abi::Fate::Unknown) &&
             later.isKeptToTheEnd == site.isKeptToTheEnd && (later.ownsParameter || !site.ownsParameter) &&
             baseOf(call->getArgOperand(2)) != base;
    });
  }

  /// Whether the pointer is a copy of one that is still in memory at `point`.
  bool isHeldElsewhere(const Value* base, const Instruction& point, bool trustsParameters,
                       SmallPtrSetImpl<const Value*>& seen) {
    if (isNeverOnHeap(base)) return true;
    if (isa<Argument>(base)) return trustsParameters;
    if (const auto* load = dyn_cast<LoadInst>(base)) {
      return !load->isAtomic() && !isOfLocal(load->getPointerOperand()) &&
             (isUndisturbed(*load, point) || (last_ != nullptr && isStillReachable(*load, point)));
    }
    if (const auto* choice = dyn_cast<SelectInst>(base)) {
      return seen.insert(base).second &&
             isHeldElsewhere(baseOf(choice->getTrueValue()), point, trustsParameters, seen) &&
             isHeldElsewhere(baseOf(choice->getFalseValue()), point, trustsParameters, seen);
    }
    const auto* merge = dyn_cast<PHINode>(base);
    if (merge == nullptr || seen.size() > 8 || !isUndisturbed(*merge, point)) return false;
    return !seen.insert(merge).second || all_of(merge->incoming_values(), [&](const Use& choice) {
      return isHeldElsewhere(baseOf(choice), *merge->getIncomingBlock(choice)->getTerminator(), trustsParameters,
                             seen) &&
             !mayDestroy(*merge->getIncomingBlock(choice)->getTerminator());
    });
  }

  /// Whether each link is still there by which the load was reached from a parameter or a global.
  bool isStillReachable(const LoadInst& load, const Instruction& point) {
    const Value* base = &load;
    for (unsigned links = 0; isa<LoadInst>(base) && links < kMostLinks; ++links) {
      const auto& link = *cast<LoadInst>(base);
      if (link.isAtomic() || !isUndisturbed(link, point, &link)) return false;
      base = baseOf(link.getPointerOperand());
    }
    return isa<Argument, GlobalValue>(base);
  }

  /// With `only`, it must be that one's pointer.
  bool destroysIn(const BasicBlock& block, const Instruction* after, const Instruction* before, const LoadInst* only) {
    const auto [entry, isNew] = destroyers_.try_emplace(&block);
    const auto counts = [this](const Instruction& each) {
      return mayDestroy(each) && (last_ == nullptr || !last_->isHarmless(each));
    };
    if (isNew) append_range(entry->second, make_pointer_range(make_filter_range(block, counts)));
    const auto* first = partition_point(
        entry->second, [after](const Instruction* each) { return after != nullptr && each->comesBefore(after); });
    for (; first != entry->second.end() && (before == nullptr || (*first)->comesBefore(before)); ++first) {
      if (only == nullptr || last_->mayHit(**first, *only)) return true;
    }
    return false;
  }

  bool isUndisturbed(const Instruction& from, const Instruction& to, const LoadInst* only = nullptr) {
    if (from.getParent() == to.getParent()) return !destroysIn(*to.getParent(), &from, &to, only);
    if (destroysIn(*to.getParent(), nullptr, &to, only)) return false;
    SmallSetVector<const BasicBlock*, 16> blocks(pred_begin(to.getParent()), pred_end(to.getParent()));
    for (std::size_t next = 0; next < blocks.size(); ++next) {
      const bool isFirst = blocks[next] == from.getParent();
      if (next == kMostBlocks || destroysIn(*blocks[next], isFirst ? &from : nullptr, nullptr, only)) return false;
      if (!isFirst) blocks.insert_range(predecessors(blocks[next]));
    }
    return true;
  }

  const Compilation& compilation_;
  const DominatorTree& dominators_;
  const Destroyers* last_;
  std::optional<LaterLosses> later_;
  DenseMap<const BasicBlock*, SmallVector<const Instruction*, 2>> destroyers_;
};

/// Frees a local of a marker that would keep it in memory. Returns whether it did.
bool freeLocal(const Marker& marker) {
  if (marker.kind() == MarkerKind::LossOfBytes) {
    const auto* size = dyn_cast<ConstantInt>(marker.size());
    if ((size == nullptr || size->uge(sizeof(abi::Address))) && !splitLossOfBytes(marker, nullptr)) return false;
    marker.erase();
    return true;
  }
  if (marker.kind() == MarkerKind::Drop && (isOfLocal(marker.pointer()) || marker.pointer() == marker.operand(1))) {
    marker.erase();
    return true;
  }
  bool any = false;
  for (unsigned index = 1; marker.kind() == MarkerKind::Loss && index <= 2; ++index) {
    if (!isOfLocal(marker.operand(index))) continue;
    marker.call().setArgOperand(index + 1, Constant::getNullValue(marker.operand(index)->getType()));
    any = true;
  }
  return any;
}

}  // namespace

Pruned pruneLossMarkers(Function& function, const Compilation& compilation, const DominatorTree& dominators,
                        const Destroyers* last) {
  Pruned pruned;
  for (const Marker& marker : markersIn(function)) pruned.freedLocal |= freeLocal(marker);
  LossPruner pruner(function, compilation, dominators, last);
  SmallVector<Marker> needless;
  for (const Marker& marker : markersIn(function)) {
    const MarkerKind kind = marker.kind();
    if (kind == MarkerKind::Loss ? pruner.isNeedless(marker)
                                 : kind == MarkerKind::Hide && isNeverOnHeap(baseOf(marker.pointer()))) {
      needless.push_back(marker);
    }
  }
  for (const Marker& marker : needless) {
    pruned.freedLocal |= isOfLocal(marker.pointer());
    marker.erase();
  }
  pruned.any = pruned.freedLocal || !needless.empty();
  return pruned;
}

}  // namespace belay::compiler
