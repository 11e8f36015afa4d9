#include "compiler/emit/function.h"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/callees.h"
#include "compiler/emit/checks.h"
#include "compiler/emit/frame.h"
#include "compiler/emit/loop_tests.h"
#include "compiler/emit/single_checks.h"
#include "compiler/emit/transfers.h"
#include "compiler/emit/unset/unset.h"
#include "compiler/emit/variadic.h"
#include "compiler/mark/mark.h"
#include "compiler/optimize/prune.h"
#include "compiler/plan/escapes.h"

namespace belay::compiler {
namespace {

using namespace llvm;

/// Gives an `invoke` a block of its own to continue in, where its result can be used.
void separateResults(Function& function) {
  for (BasicBlock& block : function) {
    auto* invoke = dyn_cast<InvokeInst>(block.getTerminator());
    if (invoke == nullptr || invoke->use_empty()) continue;
    BasicBlock* next = invoke->getNormalDest();
    if (next->getSinglePredecessor() == nullptr) {
      SplitKnownCriticalEdge(invoke, 0);
    } else {
      FoldSingleEntryPHINodes(next);
    }
  }
}

void gatherLocals(Function& function) {
  BasicBlock& entry = function.getEntryBlock();
  const auto first = entry.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction& instruction : make_early_inc_range(make_range(first, entry.end()))) {
    const auto* local = dyn_cast<AllocaInst>(&instruction);
    if (local != nullptr && local->isStaticAlloca()) instruction.moveBefore(first);
  }
}

/// Takes over the notes and the state of the structs that were passed in memory.
void receiveParameters(const Emission& emission, Provenances& provenances, Transfers& transfers) {
  Code& code = emission.code;
  erase_if(transfers.copies, [](const Transfers::Copy& copy) { return receivingCopyOf(*copy.from) != nullptr; });
  for (Argument& parameter : code.function.args()) {
    MemCpyInst* copy = receivingCopyOf(parameter);
    if (copy == nullptr || (!mayHoldPointers(*parameter.getParamByValType()) && !emission.compilation.tracksUnset())) {
      continue;
    }
    code.SetInsertPoint(copy);
    code.call(Entry::receiveBytes, {copy->getRawDest(), provenances.ofHolder(copy->getRawDest()), copy->getLength(),
                                    &code.function, code.getInt32(parameter.getArgNo())});
  }
}

/// The locals that a check may meet outside their scope.
DenseSet<const Value*> findOutlived(Function& function, const Origins& origins, Scopes& scopes) {
  DenseSet<const Value*> outlived;
  for (const Marker& marker : markersIn(function)) {
    for (Value* operand : marker.call().args()) {
      if (!marker.checksBounds() && marker.kind() != MarkerKind::Ended && marker.kind() != MarkerKind::Fits) break;
      const auto* local = operand->getType()->isPointerTy() ? dyn_cast<AllocaInst>(origins.of(operand).base) : nullptr;
      if (local != nullptr && !scopes.isSurelyLive(*local, marker.call())) outlived.insert(local);
    }
  }
  return outlived;
}

FramePlan planFrame(Function& function, const Origins& origins, Scopes& scopes, const Transfers& transfers,
                    const Slots& slots) {
  FramePlan plan;
  // Its locals will be moved to the heap, without their alignment.
  if (function.isPresplitCoroutine()) return plan;
  DenseSet<const Value*> holders;
  const DenseSet<const Value*> outlived = findOutlived(function, origins, scopes);
  for (const Transfers::Store& store : transfers.stores) holders.insert(origins.of(store.location).base);
  for (const Transfers::Copy& copy : transfers.copies) holders.insert(origins.of(copy.to).base);
  for (Instruction& instruction : instructions(function)) {
    if (auto* call = dyn_cast<IntrinsicInst>(&instruction);
        call != nullptr && is_contained({Intrinsic::stacksave, Intrinsic::stackrestore}, call->getIntrinsicID())) {
      plan.stackChanges.push_back(call);
    }
    auto* local = dyn_cast<AllocaInst>(&instruction);
    if (local == nullptr || local->isSwiftError() || local->isUsedWithInAlloca()) continue;
    if (!local->isStaticAlloca()) {
      plan.variableLength.push_back(local);
    } else if (outlived.contains(local) || escapes(*local, &origins)) {
      plan.blocks.push_back(local);
    } else if (holders.contains(local) && !slots.contains(local)) {
      plan.holders.push_back(local);
    }
  }
  return plan;
}

/// Lists the allocator calls' subjects, for the tool to find by line.
void describeHeapCalls(Function& function, const Compilation& compilation, Descriptors& descriptors) {
  for (Instruction& instruction : instructions(function)) {
    const auto* call = dyn_cast<CallBase>(&instruction);
    if (call == nullptr || heapCallOf(*call) == HeapCall::None) continue;
    const auto& facts = compilation.facts.at(call->getDebugLoc()).calls;
    const bool hasSubject =
        heapCallOf(*call) != HeapCall::Allocate || call->getCalledFunction()->getName().starts_with("_Z");
    if (hasSubject && facts.size() == 1 && facts.front().subject.line != 0) {
      descriptors.site(call->getDebugLoc(), facts.front().subject);
    }
  }
}

/// A pointer that has left its block must keep its value, for the check to judge.
void allowStrayArithmetic(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    auto* step = dyn_cast<GetElementPtrInst>(&instruction);
    if (step != nullptr) step->setNoWrapFlags(GEPNoWrapFlags::none());
  }
}

/// Unoptimised code keeps what the program has `written`.
void removeDeadCode(Function& function, const DenseSet<const Instruction*>& written) {
  SmallVector<WeakTrackingVH> unused;
  for (Instruction& instruction : instructions(function)) {
    if (instruction.use_empty() && !isa<AllocaInst>(instruction) && !instruction.mayHaveSideEffects() &&
        !written.contains(&instruction)) {
      unused.emplace_back(&instruction);
    }
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(unused);
}

}  // namespace

void prepareFunction(Function& function, Compilation& compilation, const Destroyers& destroyers) {
  EliminateUnreachableBlocks(function);
  separateResults(function);
  gatherLocals(function);
  copyParameters(function, compilation, [](const Argument& parameter) { return !parameter.use_empty(); });
  pruneMarkers(function, compilation, DominatorTree(function), &destroyers);
}

void emitFunction(Function& function, Compilation& compilation, Descriptors& descriptors, const CallGraphFacts& graph,
                  DenseSet<const Value*>& contained, bool optimised) {
  Lanes lanes;
  lanes.simplifyExtractions(function);

  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  Scopes scopes;
  const bool inlineTests = optimised && !function.hasOptNone();
  const Slots slots = inlineTests ? Slots() : findSlots(function, loops);
  Transfers transfers = findTransfers(function, lanes, slots);
  Origins origins(function, slots);
  const CheckPlan checks(function, compilation, dominators, origins,
                         optimised && compilation.uses(Optimisation::Joining));
  const FramePlan frame = planFrame(function, origins, scopes, transfers, slots);
  for (const AllocaInst* local : concat<AllocaInst* const>(frame.blocks, frame.variableLength)) {
    if (PointerMayBeCaptured(local, true)) descriptors.setCaptured(*local);
  }
  describeHeapCalls(function, compilation, descriptors);
  contained.insert_range(frame.holders);

  Code code(function, inlineTests);
  const Emission emission{code, descriptors, compilation, origins, scopes, loops, slots, contained};
  const SmallVector<Instruction*> original(make_pointer_range(instructions(function)));
  RootsEmitter roots(emission, graph, dominators);
  Provenances provenances(emission);
  std::optional<UnsetEmitter> unset;
  if (compilation.tracksUnset()) unset.emplace(emission, provenances, checks, dominators);
  SingleChecks singleChecks(emission, provenances, checks.others);
  const Diversions diversions = emitGroups(emission, provenances, checks, [&](const Group& group) {
    if (unset) unset->emitWith(group);
  });
  singleChecks.emit();
  for (const Marker& marker : markersIn(function)) {
    code.SetInsertPoint(&marker.call());
    if (marker.kind() == MarkerKind::Custom) marker.site(compilation).check->emit(emission, provenances, marker);
    if (marker.kind() == MarkerKind::Fits) emitFits(emission, provenances, marker);
  }
  receiveParameters(emission, provenances, transfers);
  emitTransfers(emission, provenances, checks, transfers, !frame.blocks.empty() || !frame.variableLength.empty());

  if (compilation.checks(abi::Kind::BadFormat)) emitVariadicCalls(emission, original);
  emitStamps(emission, provenances, checks, graph, original);
  if (unset) unset->emit();
  roots.emit(provenances);

  for (const auto& [operand, pointer] : diversions) operand->set(pointer);
  if (unset) unset->finish();
  for (const Marker& marker : markersIn(function)) {
    if (marker.kind() == MarkerKind::Unset) lowerUnsetValue(marker);
    marker.erase();
  }
  for (const AllocaInst* local : frame.holders) contained.erase(local);
  emitFrame(code, descriptors, frame);
  descriptors.endFunction();
  code.finish(compilation.uses(Optimisation::Guards));
  allowStrayArithmetic(function);
  removeDeadCode(function,
                 DenseSet<const Instruction*>(llvm::from_range, optimised ? ArrayRef<Instruction*>() : original));
}

}  // namespace belay::compiler
