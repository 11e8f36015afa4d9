#include "compiler/emit/emit.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BuildLibCalls.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "abi/layout.h"
#include "compiler/callees.h"
#include "compiler/emit/function.h"
#include "compiler/emit/globals.h"
#include "compiler/mark/mark.h"
#include "compiler/plan/escapes.h"
#include "compiler/pools/pools.h"
#include "compiler/signatures/signatures.h"

namespace belay::compiler {
namespace {

using namespace llvm;

/// The same at every optimisation level, and whatever builtins are turned off.
void recogniseLibrary(Module& module, const TargetLibraryInfo& library) {
  for (Function& function : module) {
    LibFunc which{};
    if (!function.isDeclaration() || !library.getLibFunc(function, which) || !library.has(which)) continue;
    function.addFnAttr(kLibraryAttribute);
    if (!function.hasFnAttribute(Attribute::NoBuiltin)) inferNonMandatoryLibFuncAttrs(function, library);
  }
}

/// Lets a caller tell that the function is checked. The mark's padding keeps the entry aligned.
void addMark(Function& function, Compilation& compilation) {
  // The runtime asks how the code that allocated a block was built.
  const auto mayAllocate = [](const Instruction& instruction) {
    const auto* call = dyn_cast<CallBase>(&instruction);
    return call != nullptr && (call->isIndirectCall() || heapCallOf(*call) != HeapCall::None);
  };
  if ((function.hasLocalLinkage() && !function.hasAddressTaken() && !function.isVarArg() &&
       none_of(instructions(function), mayAllocate)) ||
      function.hasPrefixData() || function.hasFnAttribute("patchable-function-prefix") ||
      function.hasMetadata(LLVMContext::MD_func_sanitize) || function.hasMetadata(LLVMContext::MD_kcfi_type)) {
    return;
  }
  constexpr std::uint32_t kTraps = 0xcccc'cccc;
  SmallVector<std::uint32_t> words(
      std::max<std::uint64_t>(function.getAlign().valueOrOne().value(), 16) / sizeof kTraps, kTraps);
  words.back() = abi::kCheckedFunctionMark;
  if (compilation.tracksUnset()) words.end()[-2] = abi::kTracksUnsetMark;
  if (const std::optional<abi::Signature> signature = signatureOf(function, compilation)) {
    std::memcpy(words.end() - abi::Signature::kDistance / sizeof kTraps, &*signature, sizeof *signature);
    // The entry then never starts a page, where callers dare not look before it.
    function.setAlignment(std::max(function.getAlign().valueOrOne(), Align(2 * abi::Signature::kDistance)));
  }
  function.setPrefixData(ConstantDataArray::get(function.getContext(), words));
}

/// Link-time optimisation must not take checked code, or the allocator, to leave the runtime's tables alone.
void forgetMemoryEffects(Function& function) {
  function.removeFnAttr(Attribute::Memory);
  function.removeFnAttr(Attribute::Speculatable);
  for (Instruction& instruction : instructions(function)) {
    auto* call = isRealCall(instruction) ? cast<CallBase>(&instruction) : nullptr;
    if (call == nullptr || call->isInlineAsm()) continue;
    call->removeFnAttr(Attribute::Memory);
    if (heapCallOf(*call) != HeapCall::None) call->getCalledFunction()->removeFnAttr(Attribute::Memory);
  }
}

}  // namespace

PreservedAnalyses EmitPass::run(Module& module, ModuleAnalysisManager& /*analyses*/) {
  const TargetLibraryInfoImpl known(module.getTargetTriple());
  const TargetLibraryInfo library(known);
  recogniseLibrary(module, library);
  const Destroyers destroyers(module, compilation_, library);
  const DenseSet<const Constant*> pinned(compilation_.pinnedGlobals.begin(), compilation_.pinnedGlobals.end());
  removeFromUsedLists(module, [&pinned](const Constant* global) { return pinned.contains(global); });
  SmallVector<Function*> functions;
  for (Function& function : module) {
    if (!isUntouchable(function)) functions.push_back(&function);
  }
  for (Function* function : functions) {
    function->removeFnAttr(kKeepScopes);
    addMark(*function, compilation_);
    prepareFunction(*function, compilation_, destroyers);
    markPoisonTests(*function, compilation_);
  }

  SmallVector<GlobalVariable*> blocks;
  DenseSet<const Value*> contained;
  for (GlobalVariable& global : module.globals()) {
    global.removeDeadConstantUsers();
    if (global.hasLocalLinkage() && !escapes(global, nullptr)) {
      contained.insert(&global);
    } else if (canBeBlock(global)) {
      blocks.push_back(&global);
    }
  }

  Descriptors descriptors(module, compilation_);
  const CallGraphFacts graph(module, compilation_);
  for (Function* function : functions) emitFunction(*function, compilation_, descriptors, graph, contained, optimised_);
  for (Function* function : functions) emitPoolScope(*function);
  for (Function* function : functions) forgetMemoryEffects(*function);
  emitSignatures(module, compilation_, descriptors);
  emitGlobals(module, descriptors, blocks);
  emitRegistration(module, compilation_, optimised_);
  descriptors.finish();
  return PreservedAnalyses::none();
}

}  // namespace belay::compiler
