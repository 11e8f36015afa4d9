#include <llvm/IR/InstIterator.h>

#include "compiler/callees.h"
#include "compiler/emit/leaks/leaks.h"

namespace belay::compiler {
namespace {

using namespace llvm;

/// Adds the callers of what is in the set, and theirs, as far as `counts` allows.
void addCallers(DenseSet<const Function*>& set, function_ref<bool(const CallBase&)> counts) {
  SmallVector<const Function*> pending(set.begin(), set.end());
  while (!pending.empty()) {
    for (const Use& use : pending.pop_back_val()->uses()) {
      const auto* call = dyn_cast<CallBase>(use.getUser());
      if (call != nullptr && call->isCallee(&use) && counts(*call) && set.insert(call->getFunction()).second) {
        pending.push_back(call->getFunction());
      }
    }
  }
}

bool staysForEver(const Function& function) {
  return blocksThatMayReturn(function).empty() && !endlessLoopEntries(function).empty();
}

}  // namespace

CallGraphFacts::CallGraphFacts(Module& module, const Compilation& compilation) {
  if (!compilation.checks(abi::Kind::Leak)) return;
  const auto isLibrarys = [&](const Instruction& instruction) {
    return compilation.tracksLosses() && !compilation.facts.hasUsersFrame(instruction.getDebugLoc());
  };
  const auto needsUsersCall = [&](const Instruction& instruction) {
    const auto* call = dyn_cast<CallBase>(&instruction);
    const MarkerKind kind = markerKindOf(instruction);
    return call != nullptr &&
           (kind == MarkerKind::Loss || kind == MarkerKind::LossOfBytes || kind == MarkerKind::Drop ||
            call->isIndirectCall() || throws(*call) || heapCallOf(*call) == HeapCall::Release) &&
           isLibrarys(instruction);
  };
  for (const Function& function : module) {
    if (compilation.facts.isSystem(function.getSubprogram()) && any_of(instructions(function), needsUsersCall)) {
      relays.insert(&function);
    }
    const bool isOfLibrary = compilation.tracksLosses() ? onlyWaits(function) : searchesForLeaks(function);
    if (function.isDeclaration() ? isOfLibrary : compilation.tracksLosses() && staysForEver(function)) {
      waits.insert(&function);
    }
  }
  addCallers(relays, [&](const CallBase& call) {
    return compilation.facts.isSystem(call.getFunction()->getSubprogram()) && isLibrarys(call);
  });
  addCallers(waits, [](const CallBase&) { return true; });
}

}  // namespace belay::compiler
