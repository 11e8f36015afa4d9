#include "compiler/mark/mark.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/callees.h"
#include "compiler/models.h"
#include "compiler/pools/pools.h"
#include "compiler/signatures/signatures.h"
#include "compiler/strict/strict.h"

namespace belay::compiler {
namespace {

using namespace llvm;

enum class Exempt : std::uint8_t { No, FromUnset, Wholly };

Exempt exemptionOf(const Function& function, SourceFacts& facts) {
  if (function.hasFnAttribute(Attribute::DisableSanitizerInstrumentation)) return Exempt::Wholly;
  const DISubprogram* source = function.getSubprogram();
  if (source == nullptr) return Exempt::No;
  for (const Exemption& exemption : facts.file(source->getFilename()).exemptions) {
    StringRef name = source->getName();
    if (exemption.line == source->getLine() && name.consume_front(exemption.name) &&
        (name.empty() || name.starts_with("<"))) {
      return exemption.isOnlyFromUnset ? Exempt::FromUnset : Exempt::Wholly;
    }
  }
  return Exempt::No;
}

/// The optimiser would remove an allocation and its releases, faulty or not, and merge calls from different lines.
void keepHeapCall(CallBase& call, HeapCall kind) {
  call.removeFnAttr(Attribute::Builtin);
  call.addFnAttr(Attribute::NoBuiltin);
  call.addFnAttr(Attribute::NoMerge);
  keepCaller(call);
  Function& callee = *call.getCalledFunction();
  if (!callee.isDeclaration()) return;
  // Without this the library's attributes come back, and with them the removal.
  callee.addFnAttr(Attribute::NoBuiltin);
  callee.removeFnAttr(Attribute::AllocKind);
  if (kind == HeapCall::Allocate && call.getType()->isPointerTy()) call.addRetAttr(Attribute::NoAlias);
  // `new` may run a handler, and either operator may be the program's own.
  if (!callee.getName().starts_with("_Z")) {
    call.setMemoryEffects(MemoryEffects::inaccessibleOrArgMemOnly() | MemoryEffects::errnoMemOnly());
    call.setDoesNotThrow();
  }
}

/// Clang leaves the rare cases of complex arithmetic to these.
void describeArithmeticHelpers(Module& module) {
  for (const StringRef name : {"__mulsc3", "__muldc3", "__divsc3", "__divdc3"}) {
    Function* helper = module.getFunction(name);
    if (helper == nullptr || !helper->isDeclaration()) continue;
    helper->setDoesNotAccessMemory();
    helper->setWillReturn();
    helper->addFnAttr(kLibraryAttribute);
  }
}

void restrainOptimiser(Function& function, const TargetLibraryInfo& library) {
  function.addFnAttr(kKeepScopes);
  for (Instruction& instruction : instructions(function)) {
    // A faulty program breaks the promise, and the optimiser would reason from it.
    if (auto* step = dyn_cast<GetElementPtrInst>(&instruction)) {
      step->setNoWrapFlags(step->getNoWrapFlags().withoutInBounds());
    }
    auto* call = dyn_cast<CallBase>(&instruction);
    if (call == nullptr) continue;
    const HeapCall kind = heapCallOf(*call);
    if (kind != HeapCall::None) keepHeapCall(*call, kind);
    // A deleting destructor releases the block for the `delete` that called it, which is the place to report.
    if (kind == HeapCall::Release && function.getName().ends_with("D0Ev") && function.getSubprogram() != nullptr) {
      call->setDebugLoc(DILocation::get(function.getContext(), 0, 0, function.getSubprogram()));
    }
    LibFunc which{};
    const bool usesMemory =
        any_of(call->args(), [](const Value* argument) { return argument->getType()->isPointerTy(); });
    // The models' markers stand in the caller, and the optimiser simplifies only calls that may be jumps.
    const abi::Model* model = modelOf(*call);
    if (usesMemory && (model == nullptr || model->failure != abi::Failure::Never) && library.getLibFunc(*call, which) &&
        !library.getName(which).contains("printf")) {
      keepCaller(*call);
    }
  }
}

}  // namespace

void keepCaller(CallBase& call) {
  if (auto* plain = dyn_cast<CallInst>(&call); plain != nullptr && !plain->isMustTailCall()) {
    plain->setTailCallKind(CallInst::TCK_NoTail);
  }
}

bool wrapsModelledFunction(const Function& function) {
  return (function.getName().ends_with(".inline") || function.hasAvailableExternallyLinkage()) &&
         modelOf(function) != nullptr;
}

bool isUntouchable(const Function& function) {
  // A resolver runs before the runtime has started.
  const auto resolves = [](const User* user) { return isa<GlobalIFunc>(user); };
  return function.isDeclaration() || function.hasFnAttribute(Attribute::Naked) || any_of(function.users(), resolves);
}

PreservedAnalyses MarkPass::run(Module& module, ModuleAnalysisManager& /*analyses*/) {
  const TargetLibraryInfoImpl known(module.getTargetTriple());
  const TargetLibraryInfo library(known);
  bindModels(module, compilation_.facts, library);
  describeArithmeticHelpers(module);
  markStrict(module, compilation_);
  markSignatures(module, compilation_);
  markPools(module, compilation_);
  for (Function& function : module) {
    if (compilation_.tracksUnset()) sortOutResults(function, compilation_);
  }
  for (Function& function : module) {
    if (isUntouchable(function)) continue;
    if (compilation_.tracksUnset()) foldLimiters(function);
    markVariables(function, compilation_);
    restrainOptimiser(function, library);
    if (function.hasFnAttribute(Attribute::AlwaysInline)) {
      compilation_.alwaysInlineFunctions.insert(function.getSubprogram());
    }
    const Exempt exempt = exemptionOf(function, compilation_.facts);
    if (exempt == Exempt::Wholly) compilation_.exemptFunctions.insert(function.getSubprogram());
    if (exempt != Exempt::No) compilation_.exemptFromUnset.insert(function.getSubprogram());

    if (exempt != Exempt::Wholly && !wrapsModelledFunction(function)) {
      markContainers(function, compilation_);
      markSubscripts(function, compilation_);
      markAccesses(function, compilation_);
      markDeletes(function, compilation_);
      markCharacterTables(function, compilation_);
    }
    if (!compilation_.tracksUnset()) continue;
    markUnsetLocals(function, compilation_);
    exempt == Exempt::No ? markUses(function, compilation_) : markAllSet(function);
  }
  if (compilation_.checks(abi::Kind::Leak)) markLosses(module, compilation_);
  markPieces(module, compilation_);
  return PreservedAnalyses::none();
}

}  // namespace belay::compiler
