// Checks a `delete` before it runs a destructor or reads an array's length, and skips it if the block is not fit for
// that. One faulty `delete` then makes one finding, on its own line.
#include <llvm/IR/PatternMatch.h>

#include "compiler/callees.h"
#include "compiler/mark/mark.h"
#include "compiler/markers.h"
#include "compiler/objects.h"

namespace belay::compiler {
namespace {

using namespace llvm;

void markDelete(BranchInst& test, Value* object, Compilation& compilation) {
  BasicBlock* body = test.getSuccessor(1);
  bool readsLength = false;
  bool destroys = false;
  for (Instruction& instruction : *body) {
    if (auto* load = dyn_cast<LoadInst>(&instruction)) {
      const Anchored read = anchorOf(load->getPointerOperand(), load->getDataLayout());
      readsLength |= read.anchor == object && read.offset < 0;
    }
    auto* call = isRealCall(instruction) ? cast<CallBase>(&instruction) : nullptr;
    destroys |= call != nullptr && heapCallOf(*call) == HeapCall::None;
    if (call != nullptr) keepCaller(*call);
  }
  if (!readsLength && !destroys) return;

  static constexpr abi::Effect kEffects[] = {{.action = abi::Action::Destroy}, {.action = abi::Action::DestroyArray}};
  MarkedSite site{.effect = &kEffects[readsLength ? 1 : 0]};
  const auto& calls = compilation.facts.at(test.getDebugLoc()).calls;
  if (!calls.empty()) site.expression = calls.back().subject;
  IRBuilder<> builder(BasicBlock::Create(test.getContext(), "", test.getFunction(), body));
  builder.SetCurrentDebugLocation(test.getDebugLoc());
  Value* none = builder.getInt64(0);
  CallInst& fit = Marker::create(builder, MarkerKind::Call, compilation, site, {object, none, none, none}).call();
  fit.setMemoryEffects(MemoryEffects::inaccessibleMemOnly());
  builder.CreateCondBr(&fit, body, test.getSuccessor(0));
  body->replacePhiUsesWith(test.getParent(), builder.GetInsertBlock());
  test.setSuccessor(1, builder.GetInsertBlock());
}

}  // namespace

void markDeletes(Function& function, Compilation& compilation) {
  using namespace PatternMatch;
  for (BasicBlock& block : function) {
    auto* test = dyn_cast<BranchInst>(block.getTerminator());
    Value* object = nullptr;
    if (test != nullptr && test->isConditional() && test->getSuccessor(1)->getName().starts_with("delete.notnull") &&
        test->getSuccessor(0)->phis().empty() &&
        match(test->getCondition(), m_SpecificICmp(CmpInst::ICMP_EQ, m_Value(object), m_Zero()))) {
      markDelete(*test, object, compilation);
    }
  }
}

}  // namespace belay::compiler
