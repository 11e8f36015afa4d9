#include "compiler/pools/pools.h"

#include <llvm/IR/InstIterator.h>

#include "compiler/emit/code.h"
#include "compiler/mark/mark.h"
#include "compiler/pools/asked_pieces.h"

namespace belay::compiler {
namespace {

using namespace llvm;

constexpr StringRef kPoolAttribute = "belay-pool";
constexpr StringRef kAnnouncement = "belay_piece_allocated";
constexpr StringRef kPoolCalls[] = {kAnnouncement,      "belay_piece_adopted",  "belay_piece_released",
                                    "belay_pool_reset", "belay_pool_destroyed", "belay_in_pool"};

SmallVector<CallBase*> callsTo(Module& module, StringRef name) {
  SmallVector<CallBase*> calls;
  Function* callee = module.getFunction(name);
  if (callee == nullptr || !callee->isDeclaration()) return calls;
  for (User* user : callee->users()) {
    auto* call = dyn_cast<CallBase>(user);
    if (call != nullptr && call->getCalledFunction() == callee) calls.push_back(call);
  }
  return calls;
}

/// The runtime knows it by its frame, so it keeps one, and its callers look up what it returns.
void makePoolFunction(Function& function) {
  if (isUntouchable(function) || function.getName() == "main" || function.isPresplitCoroutine()) return;
  // The definition that it stands for may not exist.
  if (function.hasAvailableExternallyLinkage()) function.setLinkage(GlobalValue::InternalLinkage);
  function.removeFnAttr(Attribute::AlwaysInline);
  function.addFnAttr(Attribute::NoInline);
  function.addFnAttr("disable-tail-calls", "true");
  function.addFnAttr(kPoolAttribute);
}

/// Calls `emit` before each return, with the result.
void atReturns(Function& function, function_ref<void(IRBuilderBase&, Value*)> emit) {
  for (BasicBlock& block : function) {
    auto* exit = dyn_cast<ReturnInst>(block.getTerminator());
    if (exit == nullptr) continue;
    CallInst* jump = block.getTerminatingMustTailCall();
    IRBuilder<> builder(jump != nullptr ? cast<Instruction>(jump) : exit);
    emit(builder, jump != nullptr ? nullptr : exit->getReturnValue());
  }
}

Instruction* startOf(Function& function) { return &*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca(); }

void markResourceMember(Function& member, ResourceRole role) {
  Value* resource = member.getArg(member.hasStructRetAttr() ? 1 : 0);
  for (Instruction& instruction : instructions(member)) {
    auto* call = dyn_cast<CallBase>(&instruction);
    const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (callee == nullptr || !callee->getName().contains("3pmr15memory_resource10deallocate")) continue;
    IRBuilder<> builder(call);
    callRuntime(builder, Entry::resourcePassedOn, {resource, call->getArgOperand(1), call->getArgOperand(2)});
  }
  IRBuilder<> builder(startOf(member));
  if (role == ResourceRole::Changes) callRuntime(builder, Entry::resourceChanges, resource);
  if (role == ResourceRole::Takes) {
    callRuntime(builder, Entry::resourceTook, {resource, member.getArg(1), member.getArg(2)});
  }
  if (role != ResourceRole::Gives) return;
  atReturns(member, [&](IRBuilderBase& exit, Value* piece) {
    if (piece != nullptr) {
      callRuntime(exit, Entry::resourceGave, {resource, piece, member.getArg(1)});
    } else {
      callRuntime(exit, Entry::resourceChanges, resource);
    }
  });
}

void forEachResourceMember(Module& module, const Compilation& compilation,
                           function_ref<void(Function&, ResourceRole)> visit) {
  if (compilation.poolFacts == nullptr) return;
  for (const auto& [symbol, role] : compilation.poolFacts->members) {
    Function* member = module.getFunction(symbol);
    if (member != nullptr && !isUntouchable(*member)) visit(*member, role);
  }
}

}  // namespace

void markPools(Module& module, Compilation& compilation) {
  compilation.poisons = callsPoisoner(module);
  forEachResourceMember(module, compilation, [](Function& member, ResourceRole) { makePoolFunction(member); });
  for (const StringRef name : kPoolCalls) {
    for (CallBase* call : callsTo(module, name)) makePoolFunction(*call->getFunction());
  }
  // Not for the calls that library models add later: the library may have filled its piece.
  for (CallBase* call : callsTo(module, kAnnouncement)) {
    if (!compilation.tracksUnset() || !isa<CallInst>(call) || call->isMustTailCall()) continue;
    IRBuilder<> builder(call->getNextNode());
    callRuntime(builder, Entry::freshPiece, {});
  }
}

void markPieces(Module& module, Compilation& compilation) {
  forEachResourceMember(module, compilation, markResourceMember);
  if (!compilation.checks(abi::Kind::OutOfBounds)) return;
  for (Function& function : module) {
    if (!isUntouchable(function) && !function.hasFnAttribute(kPoolAttribute)) markAskedPieces(function, compilation);
  }
}

void emitPoolScope(Function& function) {
  if (!function.hasFnAttribute(kPoolAttribute)) return;
  IRBuilder<> builder(startOf(function));
  callRuntime(builder, Entry::enterPool, {});
  atReturns(function, [](IRBuilderBase& exit, Value* result) {
    callRuntime(exit, Entry::leavePool,
                result != nullptr && result->getType()->isPointerTy() ? result : exit.getInt64(0));
  });
}

}  // namespace belay::compiler
