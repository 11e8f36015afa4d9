#include "compiler/optimize/split_loops.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/optimize/loop_plan.h"
#include "compiler/optimize/prune.h"

namespace belay::compiler {
namespace {

using namespace llvm;

class Splitter {
 public:
  Splitter(const LoopPlan& plan, LoopInfo& loops, DominatorTree& dominators)
      : plan_(plan), loops_(loops), dominators_(dominators), builder_(plan.loop->getHeader()->getContext()) {}

  void run() {
    Loop& copy = clone();
    builder_.SetCurrentDebugLocation(plan_.loop->getStartLoc());
    leaveUnless([&] { return plan_.mayPay; });
    leaveUnless([&] { return allOf(MarkerKind::Fits, plan_.inBlocks); });
    leaveUnless([&] {
      Value* areSet = allOf(MarkerKind::AreSet, plan_.read);
      for (Value* value : plan_.given) areSet = builder_.CreateAnd(ask(MarkerKind::IsSet, value), areSet);
      return areSet;
    });
    for (const auto& [start, size] : plan_.written) Marker::create(builder_, MarkerKind::WillBeSet, 0, {start, size});
    for (Value* value : plan_.given) {
      Value* set = &Marker::create(builder_, MarkerKind::Set, 0, value, value->getType()).call();
      value->replaceUsesWithIf(set, [&](const Use& use) { return copy.contains(cast<Instruction>(use.getUser())); });
    }
    for (Instruction* access : plan_.allSet) markAsAllSet(*cast<Instruction>(copies_[access]));
    for (Instruction* marker : plan_.needless) Marker(*cast<CallInst>(copies_[marker])).erase();
    plan_.loop->setLoopAlreadyUnrolled();
  }

 private:
  /// Leaves the builder on the way to the copy.
  Loop& clone() {
    Loop& loop = *plan_.loop;
    BasicBlock* before = loop.getLoopPreheader();
    checked_ = SplitBlock(before, before->getTerminator(), &dominators_, &loops_);
    SmallVector<BasicBlock*> blocks;
    Loop* copy = cloneLoopWithPreheader(checked_, before, &loop, copies_, ".unchecked", &loops_, &dominators_, blocks);
    remapInstructionsInBlocks(blocks, copies_);
    for (PHINode& merge : loop.getExitBlock()->phis()) {
      Value* result = merge.getIncomingValueForBlock(loop.getLoopLatch());
      Value* ofCopy = copies_.lookup(result);
      merge.addIncoming(ofCopy != nullptr ? ofCopy : result, copy->getLoopLatch());
    }
    auto* way = cast<BasicBlock>(copies_[checked_]);
    before->getTerminator()->setSuccessor(0, way);
    builder_.SetInsertPoint(way->getTerminator());
    return *copy;
  }

  void leaveUnless(function_ref<Value*()> test) {
    Value* holds = test();
    if (holds == builder_.getTrue()) return;
    BasicBlock* head = builder_.GetInsertBlock();
    BasicBlock* rest = SplitBlock(head, head->getTerminator(), &dominators_, &loops_);
    head->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(head);
    builder_.CreateCondBr(builder_.CreateFreeze(holds), rest, checked_,
                          MDBuilder(head->getContext()).createBranchWeights(15, 1));
    builder_.SetInsertPoint(rest, rest->getTerminator()->getIterator());
  }

  Value* ask(MarkerKind kind, ArrayRef<Value*> operands) {
    return &Marker::create(builder_, kind, 0, operands, builder_.getInt1Ty()).call();
  }

  Value* allOf(MarkerKind kind, ArrayRef<LoopPlan::Bytes> ranges) {
    Value* all = builder_.getTrue();
    for (const auto& [start, size] : ranges) all = builder_.CreateAnd(ask(kind, {start, size}), all);
    return all;
  }

  const LoopPlan& plan_;
  LoopInfo& loops_;
  DominatorTree& dominators_;
  IRBuilder<> builder_;
  ValueToValueMapTy copies_;
  BasicBlock* checked_ = nullptr;  // the way to the original
};

}  // namespace

PreservedAnalyses SplitLoopsPass::run(Function& function, FunctionAnalysisManager& analyses) {
  LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
  // Poison is tested for each access.
  if (loops.empty() || function.hasOptSize() || compilation_.poisons) return PreservedAnalyses::all();
  DominatorTree& dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  ScalarEvolution& evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  std::optional<UnsetFlow> flow;
  if (compilation_.tracksUnset()) flow.emplace(function, &dominators);
  std::vector<LoopPlan> plans;
  for (Loop* loop : loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || !loop->isLoopSimplifyForm() || !loop->isLCSSAForm(dominators)) continue;
    if (auto plan = planLoop(*loop, evolution, dominators, flow ? &*flow : nullptr, compilation_))
      plans.push_back(*plan);
  }
  if (plans.empty()) return PreservedAnalyses::all();
  for (const LoopPlan& plan : plans) Splitter(plan, loops, dominators).run();
  pruneMarkers(function, compilation_, DominatorTree(function), nullptr);
  return PreservedAnalyses::none();
}

}  // namespace belay::compiler
