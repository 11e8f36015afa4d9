#include "compiler/optimize/prune_unset.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/callees.h"
#include "compiler/objects.h"
#include "compiler/plan/unset_flow.h"

namespace belay::compiler {
namespace {

using namespace llvm;

constexpr std::uint64_t kLargestGap = 64;

bool staysInFunction(const Value& pointer) {
  return all_of(pointer.users(), [&](const User* user) {
    if (isa<GetElementPtrInst>(user)) return staysInFunction(*user);
    if (const auto* store = dyn_cast<StoreInst>(user)) return store->getValueOperand() != &pointer;
    return isa<LoadInst, MemIntrinsic, LifetimeIntrinsic>(user) || isMarker(*user);
  });
}

/// In a local that nothing else can see, padding is made set by storing it anew, which can be done in a register.
bool rewriteAsStore(const Marker& padding, DenseMap<const Value*, bool>& unseen) {
  const DataLayout& layout = padding.call().getDataLayout();
  const Anchored start = anchorOf(padding.pointer(), layout);
  const std::uint64_t size = padding.constantSize().value_or(UINT64_MAX);
  if (!isa<AllocaInst>(start.anchor) || size > kLargestGap || !liesInVariable(start, size, layout)) return false;
  const auto [entry, isNew] = unseen.try_emplace(start.anchor);
  if (isNew) entry->second = staysInFunction(*start.anchor);
  if (!entry->second) return false;
  IRBuilder<> builder(&padding.call());
  // In aligned words, so that they stay apart from the members when the struct is split.
  for (std::uint64_t done = 0; done < size;) {
    const std::uint64_t length = std::min<std::uint64_t>(MinAlign(start.offset + done, 8), std::bit_floor(size - done));
    Value* word = builder.CreateConstGEP1_64(builder.getInt8Ty(), padding.pointer(), done);
    Value* old = builder.CreateAlignedLoad(builder.getIntNTy(8 * length), word, Align(1));
    builder.CreateAlignedStore(&Marker::create(builder, MarkerKind::Set, 0, old, old->getType()).call(), word,
                               Align(1));
    done += length;
  }
  return true;
}

}  // namespace

void advanceUses(Function& function) {
  for (BasicBlock& block : function) {
    const Instruction* lastCall = nullptr;
    for (Instruction& instruction : make_early_inc_range(block)) {
      if (isRealCall(instruction)) lastCall = &instruction;
      if (markerKindOf(instruction) != MarkerKind::Use || Marker(cast<CallInst>(instruction)).operandCount() != 1) {
        continue;
      }
      auto* load = dyn_cast<LoadInst>(instruction.getOperand(1));
      if (load == nullptr || load->getParent() != &block || (lastCall != nullptr && load->comesBefore(lastCall))) {
        continue;
      }
      Instruction* next = load->getNextNode();
      while (next != &instruction && markerKindOf(*next) == MarkerKind::Use) next = next->getNextNode();
      if (next != &instruction) instruction.moveBefore(next->getIterator());
    }
  }
}

Pruned pruneUnsetMarkers(Function& function, const DominatorTree& dominators) {
  Pruned pruned;
  SmallVector<Marker> ofValues;
  DenseMap<const Value*, bool> unseen;
  for (const Marker& marker : markersIn(function)) {
    const MarkerKind kind = marker.kind();
    if (kind == MarkerKind::Use || kind == MarkerKind::Set) ofValues.push_back(marker);
    const auto* global =
        kind == MarkerKind::Bytes ? dyn_cast<GlobalVariable>(getUnderlyingObject(marker.pointer())) : nullptr;
    if ((kind == MarkerKind::Padding && rewriteAsStore(marker, unseen)) ||
        (global != nullptr && global->isConstant()) || (kind == MarkerKind::Bytes && marker.constantSize() == 0)) {
      pruned = {.any = true, .freedLocal = pruned.freedLocal || kind == MarkerKind::Padding};
      marker.erase();
    }
  }
  if (ofValues.empty()) return pruned;
  const UnsetFlow flow(function, &dominators);
  erase_if(ofValues, [&](const Marker& marker) {
    if (marker.kind() == MarkerKind::Set && isOnlyFill(marker.operand(0))) {
      marker.call().setArgOperand(1, Constant::getNullValue(marker.call().getType()));
    }
    return all_of(drop_begin(marker.call().args()),
                  [&](const Use& operand) { return static_cast<bool>(flow.at(operand)); });
  });
  for (const Marker& marker : ofValues) marker.erase();
  pruned.any |= !ofValues.empty();
  return pruned;
}

}  // namespace belay::compiler
