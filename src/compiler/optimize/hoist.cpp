#include "compiler/optimize/hoist.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/callees.h"
#include "compiler/markers.h"

namespace belay::compiler {
namespace {

using namespace llvm;

constexpr std::size_t kMostWrites = 64;  // bounds the alias queries for one load

class LoopHoister {
 public:
  LoopHoister(Loop& loop, LoopInfo& loops, DominatorTree& dominators, AAResults& aliases)
      : loop_(loop), loops_(loops), dominators_(dominators), aliases_(aliases) {}

  /// Works through the part of the loop that is sure to run once the loop is entered.
  bool run() {
    if (!surveyLoop()) return false;
    SmallVector<BasicBlock*> ends;
    loop_.getExitingBlocks(ends);
    loop_.getLoopLatches(ends);
    LoopBlocksRPO order(&loop_);
    order.perform(&loops_);
    for (BasicBlock* block : order) {
      const bool alwaysRuns = all_of(ends, [&](BasicBlock* end) { return dominators_.dominates(block, end); });
      for (Instruction& instruction : make_early_inc_range(*block)) {
        if (isRealCall(instruction) && !isGuaranteedToTransferExecutionToSuccessor(&instruction)) return changed_;
        if (!loop_.hasLoopInvariantOperands(&instruction)) continue;
        if (isPure(instruction) || (alwaysRuns && isRepeated(instruction))) hoist(instruction);
      }
    }
    return changed_;
  }

 private:
  /// Returns whether the loop has markers and cannot change what they would say.
  bool surveyLoop() {
    bool hasMarkers = false;
    for (BasicBlock* block : loop_.blocks()) {
      for (Instruction& instruction : *block) {
        if (isa<LifetimeIntrinsic>(instruction) || mayRelease(instruction)) return false;
        const MarkerKind kind = markerKindOf(instruction);
        hasMarkers |= kind != MarkerKind::None;
        const auto* call = dyn_cast<CallBase>(&instruction);
        if (instruction.mayWriteToMemory() && (call == nullptr || !call->onlyAccessesInaccessibleMemory())) {
          writes_.push_back(&instruction);
        }
      }
    }
    return hasMarkers;
  }

  static bool isPure(const Instruction& instruction) {
    return !isa<PHINode>(instruction) && !instruction.mayReadOrWriteMemory() && !instruction.isTerminator() &&
           isSafeToSpeculativelyExecute(&instruction);
  }

  bool isUnchanged(const MemoryLocation& location, const Instruction& reader) {
    return writes_.size() <= kMostWrites && none_of(writes_, [&](Instruction* write) {
             return write != &reader && isModSet(aliases_.getModRefInfo(write, location));
           });
  }

  /// Whether it does the same in every iteration. A load's marker has the same operands and comes first.
  bool isRepeated(Instruction& instruction) {
    if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
      return load->isSimple() && isUnchanged(MemoryLocation::get(load), *load);
    }
    const MarkerKind kind = markerKindOf(instruction);
    if (kind == MarkerKind::Custom) return cast<CallInst>(instruction).hasFnAttr(kHoldsIndexToCount);
    if (kind != MarkerKind::Call && kind != MarkerKind::Bytes) {
      return kind != MarkerKind::None && kind < MarkerKind::Received;
    }
    auto& call = cast<CallInst>(instruction);
    return call.use_empty() && all_of(call.args(), [&](const Value* operand) {
             return !operand->getType()->isPointerTy() || isUnchanged(MemoryLocation::getAfter(operand), call);
           });
  }

  void hoist(Instruction& instruction) {
    BasicBlock* preheader = loop_.getLoopPreheader();
    if (preheader == nullptr) preheader = InsertPreheaderForLoop(&loop_, &dominators_, &loops_, nullptr, false);
    if (preheader == nullptr) return;
    if (isPure(instruction)) instruction.dropUBImplyingAttrsAndMetadata();
    instruction.moveBefore(preheader->getTerminator()->getIterator());
    changed_ = true;
  }

  Loop& loop_;
  LoopInfo& loops_;
  DominatorTree& dominators_;
  AAResults& aliases_;
  SmallVector<Instruction*> writes_;
  bool changed_ = false;
};

}  // namespace

PreservedAnalyses HoistPass::run(Function& function, FunctionAnalysisManager& analyses) {
  LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
  bool changed = false;
  const auto outerFirst = loops.getLoopsInPreorder();
  for (Loop* loop : reverse(outerFirst)) {
    changed |= LoopHoister(*loop, loops, analyses.getResult<DominatorTreeAnalysis>(function),
                           analyses.getResult<AAManager>(function))
                   .run();
  }
  return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

}  // namespace belay::compiler
