#include "compiler/optimize/prune.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/callees.h"
#include "compiler/markers.h"
#include "compiler/objects.h"
#include "compiler/optimize/prune_losses.h"
#include "compiler/optimize/prune_unset.h"
#include "compiler/pools/pools.h"

namespace belay::compiler {
namespace {

using namespace llvm;
using abi::Action;

constexpr unsigned kMostChoices = 4;

class Pruner {
 public:
  Pruner(Function& function, Compilation& compilation) : layout_(function.getDataLayout()), compilation_(compilation) {}

  void prune(BasicBlock& block) {
    checked_.clear();
    for (PHINode& merge : block.phis()) markEndedChoices(merge);
    for (Instruction& instruction : make_early_inc_range(block)) {
      if (!isMarker(instruction)) {
        if (mayEndBlock(instruction)) checked_.clear();
        continue;
      }
      const Marker marker(cast<CallInst>(instruction));
      if (marker.kind() >= MarkerKind::Received || (!isExempt(marker) && !passes(marker))) continue;
      result.any = true;
      result.freedLocal |= any_of(marker.call().args(), [](const Value* operand) {
        return operand->getType()->isPointerTy() && isa<AllocaInst>(getUnderlyingObject(operand));
      });
      marker.erase();
    }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(unused_);
    unused_.clear();
  }

  Pruned result;

 private:
  /// A pointer that is carried round a loop has the address of its local's next life, and the optimiser would take
  /// it for that.
  void markEndedChoices(PHINode& merge) {
    for (Use& choice : merge.incoming_values()) {
      const auto* local = merge.getType()->isPointerTy() ? dyn_cast<AllocaInst>(getUnderlyingObject(choice)) : nullptr;
      Instruction* edge = merge.getIncomingBlock(choice)->getTerminator();
      if (local == nullptr || !scopes_.hasSurelyEnded(*local, *edge)) continue;
      IRBuilder<> builder(edge);
      merge.setIncomingValueForBlock(
          edge->getParent(), &Marker::create(builder, MarkerKind::Ended, compilation_, {}, choice.get()).call());
      result.any = true;
    }
  }

  /// Code that must be inlined, such as a vector intrinsic, is exempt where its caller is.
  [[nodiscard]] bool isExempt(const Marker& marker) const {
    const auto& exempt =
        marker.kind() <= MarkerKind::Custom ? compilation_.exemptFunctions : compilation_.exemptFromUnset;
    if (exempt.empty()) return false;
    for (const DILocation* location = marker.call().getDebugLoc(); location != nullptr;
         location = location->getInlinedAt()) {
      const DISubprogram* function = location->getScope()->getSubprogram();
      if (exempt.contains(function)) return true;
      if (!compilation_.alwaysInlineFunctions.contains(function)) break;
    }
    return false;
  }

  bool passes(const Marker& marker) {
    switch (marker.kind()) {
      case MarkerKind::Access: return accessPasses(marker);
      case MarkerKind::Subscript: return subscriptPasses(marker);
      case MarkerKind::Ended:
        return marker.call().use_empty() || !isa<AllocaInst>(getUnderlyingObject(marker.pointer()));
      case MarkerKind::Custom: {
        const CustomCheck& check = *marker.site(compilation_).check;
        return check.passes != nullptr && check.passes(marker);
      }
      case MarkerKind::Use:
      case MarkerKind::Bytes: return false;
      default: return effectPasses(marker);
    }
  }

  bool isSafe(Value* pointer, std::uint64_t size, const Instruction& point) {
    if (!liesInVariable(pointer, size, layout_) || mayBePoisoned(*pointer, compilation_)) return false;
    const auto* local = dyn_cast<AllocaInst>(getUnderlyingObject(pointer, 0));
    return local == nullptr || scopes_.isSurelyLive(*local, point);
  }

  bool accessPasses(const Marker& marker) {
    const std::optional<std::uint64_t> size = marker.constantSize();
    if (size == 0 ||
        (size && isSafe(marker.pointer(), *size, marker.call()) && !isBoundToFault(marker, compilation_))) {
      return true;
    }
    if (size && isa<SelectInst>(marker.pointer()) && !marker.writes(compilation_) &&
        compilation_.uses(Optimisation::Choices) && eachChoicePasses(marker, marker.pointer(), kMostChoices)) {
      readEachChoice(marker);
      return true;
    }
    // A write needs its own marker, which is what lets a faulty one be diverted.
    Checked& earlier = checked_[{marker.pointer(), marker.size()}];
    const bool write = marker.writes(compilation_);
    const bool repeats = (earlier.byWrite || !write) && sameLine(marker, earlier.location);
    earlier = {marker.call().getDebugLoc(), earlier.byWrite || write};
    return repeats;
  }

  /// For the result of `std::min` and its like, whose arguments have just been read.
  bool eachChoicePasses(const Marker& read, Value* pointer, unsigned depth) {
    if (auto* choice = dyn_cast<SelectInst>(pointer)) {
      return depth != 0 && eachChoicePasses(read, choice->getTrueValue(), depth - 1) &&
             eachChoicePasses(read, choice->getFalseValue(), depth - 1);
    }
    return isSafe(pointer, read.constantSize().value_or(UINT64_MAX), read.call()) ||
           sameLine(read, checked_.lookup({pointer, read.size()}).location);
  }

  /// Chooses between the values instead, so that locals reach registers.
  void readEachChoice(const Marker& read) {
    for (User* user : make_early_inc_range(read.pointer()->users())) {
      auto* load = dyn_cast<LoadInst>(user);
      if (load == nullptr || !load->isSimple() || load->getParent() != read.call().getParent() ||
          !read.call().comesBefore(load) || layout_.getTypeStoreSize(load->getType()) != read.constantSize() ||
          any_of(make_range(read.call().getIterator(), load->getIterator()), mayEndBlock)) {
        continue;
      }
      load->replaceAllUsesWith(chosenValue(*load, read.pointer()));
      unused_.push_back(load);
      result.freedLocal = true;
    }
  }

  static Value* chosenValue(LoadInst& load, Value* pointer) {
    IRBuilder<> builder(&load);
    auto* choice = dyn_cast<SelectInst>(pointer);
    if (choice == nullptr) return builder.CreateAlignedLoad(load.getType(), pointer, Align(1));
    Value* first = chosenValue(load, choice->getTrueValue());
    return builder.CreateSelect(choice->getCondition(), first, chosenValue(load, choice->getFalseValue()));
  }

  /// A fault on another line is another finding.
  static bool sameLine(const Marker& marker, const DILocation* earlier) {
    const DILocation* location = marker.call().getDebugLoc();
    const auto outermostLine = [](const DILocation* inner) {
      while (inner->getInlinedAt() != nullptr) inner = inner->getInlinedAt();
      return inner->getLine();
    };
    return location != nullptr && earlier != nullptr && outermostLine(location) == outermostLine(earlier);
  }

  [[nodiscard]] std::uint64_t largest(const Value* number) const {
    return valuesOf(*number, layout_).getUnsignedMax().getZExtValue();
  }

  [[nodiscard]] bool subscriptPasses(const Marker& marker) const {
    const auto* count = dyn_cast<ConstantInt>(marker.count());
    return count != nullptr && largest(marker.index()) < count->getZExtValue();
  }

  static bool isTerminatedConstant(const Value* pointer, unsigned unit) {
    return isa<Constant>(pointer) && GetStringLength(pointer, 8 * unit) != 0;
  }

  bool cannotOverlap(Value* to, Value* from, std::uint64_t size) {
    const Anchored target = anchorOf(to, layout_);
    const Anchored source = anchorOf(from, layout_);
    if (target.anchor == source.anchor) {
      return target.offset == source.offset || std::cmp_greater_equal(std::abs(target.offset - source.offset), size);
    }
    const Value* one = getUnderlyingObject(to, 0);
    const Value* other = getUnderlyingObject(from, 0);
    if (one == other || size <= 1) return size <= 1;
    if (isIdentifiedObject(one) && isIdentifiedObject(other) && !isa<Argument>(one) && !isa<Argument>(other)) {
      return true;
    }
    const auto isPrivate = [](const Value* local, const Value* stranger) {
      if (const auto* global = dyn_cast<GlobalVariable>(local)) return global->isConstant();
      if (!isa<AllocaInst>(local) || isa<PHINode, SelectInst>(stranger)) return false;
      return isa<Argument>(stranger) || !PointerMayBeCaptured(local, true);
    };
    return isPrivate(one, other) || isPrivate(other, one);
  }

  bool effectPasses(const Marker& marker) {
    const MarkedSite& site = marker.site(compilation_);
    const abi::Effect& effect = *site.effect;
    Value* buffer = marker.operand(0);
    Value* other = marker.operand(1);
    if (effect.bufferMayBeNull && isa<ConstantPointerNull>(buffer) && !takesFormat(effect.action)) return true;
    if (!statesItsRange(effect.action)) {
      return endsAtTerminators(effect.action) && isTerminatedConstant(buffer, effect.unit) &&
             (effect.other == abi::Effect::kNone || isTerminatedConstant(other, effect.unit));
    }
    const std::uint64_t size = SaturatingMultiply<std::uint64_t>(largest(marker.count()), effect.unit);
    for (const int index : {effect.buffer, effect.other}) {
      if (site.memberSize(index) != 0 && size > site.memberSize(index)) return false;
    }
    return effect.action != Action::Copy || cannotOverlap(buffer, other, size);
  }

  const DataLayout& layout_;
  Compilation& compilation_;
  Scopes scopes_;
  SmallVector<WeakTrackingVH> unused_;
  struct Checked {
    const DILocation* location = nullptr;
    bool byWrite = false;
  };
  SmallDenseMap<std::pair<Value*, Value*>, Checked, 16> checked_;
};

}  // namespace

Pruned pruneMarkers(Function& function, Compilation& compilation, const DominatorTree& dominators,
                    const Destroyers* last) {
  Pruner pruner(function, compilation);
  for (BasicBlock& block : function) pruner.prune(block);
  if (compilation.checks(abi::Kind::Leak)) pruner.result |= pruneLossMarkers(function, compilation, dominators, last);
  if (compilation.tracksUnset() && last != nullptr) advanceUses(function);
  if (compilation.tracksUnset()) pruner.result |= pruneUnsetMarkers(function, dominators);
  return pruner.result;
}

PreservedAnalyses PrunePass::run(Function& function, FunctionAnalysisManager& analyses) {
  PreservedAnalyses preserved = PreservedAnalyses::allInSet<CFGAnalyses>();
  const auto prune = [&] {
    return pruneMarkers(function, compilation_, analyses.getResult<DominatorTreeAnalysis>(function), nullptr);
  };
  Pruned pruned = prune();
  if (!pruned.any) return PreservedAnalyses::all();
  while (pruned.freedLocal) {
    analyses.invalidate(function, preserved);
    if (SROAPass(SROAOptions::PreserveCFG).run(function, analyses).areAllPreserved()) break;
    pruned = prune();
  }
  return preserved;
}

}  // namespace belay::compiler
