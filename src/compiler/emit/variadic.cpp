#include "compiler/emit/variadic.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/callees.h"
#include "compiler/rest.h"

namespace belay::compiler {
namespace {

using namespace llvm;

constexpr std::size_t kCallee = offsetof(abi::ThreadWords, variadicCallee);
constexpr std::size_t kRest = offsetof(abi::ThreadWords, rest);

void emitCall(const Emission& emission, CallBase& call) {
  SmallVector<const CallFact*> facts;
  for (const CallFact& fact : emission.compilation.facts.at(call.getDebugLoc()).calls) {
    if (fact.isVariadic) facts.push_back(&fact);
  }
  MarkedSite site{.expression = facts.empty() ? Excerpt{} : facts.front()->expression};
  describeRest(call, call.getFunctionType()->getNumParams(), facts, emission.compilation, site);
  // A call with no prototype passes all its arguments as named ones.
  if (facts.empty() && site.rest.empty()) return;
  Code& code = emission.code;
  code.SetInsertPoint(&call);
  code.CreateStore(emission.descriptors.rest(call.getDebugLoc(), site), code.threadWord(kRest), true);
  code.CreateStore(call.getCalledOperand(), code.threadWord(kCallee), true);
}

/// What the caller has said, or null.
Value* takeRest(Code& code) {
  code.SetInsertPoint(&*code.function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value* none = ConstantPointerNull::get(code.getPtrTy());
  Value* rest = code.CreateLoad(code.getPtrTy(), code.threadWord(kRest), true);
  Value* callee = code.CreateLoad(code.getPtrTy(), code.threadWord(kCallee), true);
  code.CreateStore(none, code.threadWord(kCallee), true);
  return code.CreateSelect(code.CreateICmpEQ(callee, &code.function), rest, none);
}

}  // namespace

void emitVariadicCalls(const Emission& emission, ArrayRef<Instruction*> instructions) {
  Code& code = emission.code;
  const bool startsLists =
      any_of(instructions, IsaPred<VAStartInst>) && code.function.getCallingConv() != CallingConv::Win64;
  Value* rest = startsLists ? takeRest(code) : nullptr;
  for (Instruction* instruction : instructions) {
    if (auto* call = isProgramCall(*instruction) ? cast<CallBase>(instruction) : nullptr) {
      if (call->getFunctionType()->isVarArg() && modelOf(*call) == nullptr && !call->isMustTailCall())
        emitCall(emission, *call);
    } else if (startsLists && isa<VAStartInst>(instruction)) {
      code.SetInsertPoint(instruction->getNextNode());
      code.call(Entry::beginList, {instruction->getOperand(0), rest, code.frameAddress()});
    } else if (startsLists && isa<ReturnInst>(instruction) &&
               instruction->getParent()->getTerminatingMustTailCall() == nullptr) {
      code.SetInsertPoint(instruction);
      code.call(Entry::endLists, code.frameAddress());
    }
  }
}

}  // namespace belay::compiler
