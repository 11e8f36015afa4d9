#include "compiler/callees.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/markers.h"
#include "compiler/models.h"
#include "compiler/plan/lanes.h"

namespace belay::compiler {

using namespace llvm;

namespace {

StringRef symbolOf(const CallBase& call) {
  return call.getCalledFunction() != nullptr ? call.getCalledFunction()->getName() : "";
}

/// Whether the model tells all that the call does with the argument while it runs.
bool isDescribed(const abi::Model& model, unsigned argument) {
  bool isNamed = false;
  for (const abi::Effect& effect : model.effects) {
    if (!model.concerns(effect, argument) || effect.action >= abi::Action::Open) continue;
    if (effect.action == abi::Action::Write) return false;
    isNamed = true;
  }
  return isNamed;
}

bool mayPassOnPointers(const abi::Model& model) {
  const auto onlyReceives = [&model](const abi::Effect& effect) {
    return effect.action != abi::Action::Store || any_of(model.effects, [&](const abi::Effect& other) {
             return other.action == abi::Action::Receive && other.buffer == effect.buffer;
           });
  };
  return model.keeps || model.hides || !all_of(model.effects, onlyReceives);
}

}  // namespace

HeapCall heapCallOf(const CallBase& call) {
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr || callee->hasLocalLinkage()) return HeapCall::None;
  StringRef name = callee->getName();
  const bool isNew = name.consume_front("_Znwm") || name.consume_front("_Znam");
  if (isNew || name.consume_front("_ZdlPv") || name.consume_front("_ZdaPv")) {
    if (!isNew) name.consume_front("m");
    name.consume_front("St11align_val_t");
    name.consume_front("RKSt9nothrow_t");
    if (!name.empty()) return HeapCall::None;  // a placement form
    return isNew ? HeapCall::Allocate : HeapCall::Release;
  }
  const HeapCall kind =
      StringSwitch<HeapCall>(name)
          .Cases({"malloc", "calloc", "aligned_alloc", "memalign", "valloc", "pvalloc"}, HeapCall::Allocate)
          .Cases({"strdup", "strndup", "wcsdup"}, HeapCall::Allocate)
          .Cases({"realloc", "reallocarray"}, HeapCall::Reallocate)
          .Case("free", HeapCall::Release)
          .Default(HeapCall::None);
  const bool takesPointer = call.arg_size() != 0 && call.getArgOperand(0)->getType()->isPointerTy();
  const bool fits = kind == HeapCall::Allocate ? call.getType()->isPointerTy() : takesPointer;
  return fits ? kind : HeapCall::None;
}

const abi::Model* modelOf(const CallBase& call) {
  const Function* callee = call.getCalledFunction();
  // A program's own function of the same name is checked as any other, but a header's inline wrapper is the library.
  if (callee == nullptr || (!callee->isDeclarationForLinker() && !callee->getName().ends_with(".inline")))
    return nullptr;
  const abi::Model* model = modelOf(*callee);
  if (model == nullptr || call.arg_size() < model->parameters.count || call.hasStructRetAttr()) return nullptr;
  const auto fits = [](abi::Role role, const Value* argument) {
    const Type& type = *argument->getType();
    return canPlay(role, isPlainPointer(type), type.isIntegerTy() && type.getIntegerBitWidth() <= 64);
  };
  return std::ranges::equal(model->parameters, ArrayRef(call.arg_begin(), model->parameters.count), fits) ? model
                                                                                                          : nullptr;
}

bool isWhollyModelled(const CallBase& call) {
  const abi::Model* model = modelOf(call);
  return model != nullptr && !model->keeps && !model->hides && model->find(abi::Action::Store) == nullptr &&
         all_of(call.args(), [model](const Use& argument) {
           return !argument->getType()->isPointerTy() || isDescribed(*model, argument.getOperandNo());
         });
}

bool onlyBorrows(const CallBase& call, unsigned argument) {
  if (const abi::Model* model = modelOf(call); model != nullptr && isDescribed(*model, argument)) {
    const bool returnsCopy = call.getType()->isPointerTy() && !call.use_empty() && heapCallOf(call) == HeapCall::None;
    if (!returnsCopy && !mayPassOnPointers(*model)) return true;
  }
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->hasFnAttribute(kLibraryAttribute)) return false;
  return argument >= callee->arg_size() || call.doesNotCapture(argument);
}

bool mayReceivePointer(const CallBase& call, unsigned argument) {
  const abi::Model* model = modelOf(call);
  return model != nullptr && any_of(model->effects, [&](const abi::Effect& effect) {
           return effect.action == abi::Action::Store && model->concerns(effect, argument);
         });
}

bool isMemberOfString(StringRef symbol) {
  return symbol.starts_with("_ZNSt7__cxx1112basic_string") || symbol.starts_with("_ZNKSt7__cxx1112basic_string");
}

bool mayWriteUnseen(const CallBase& call, unsigned argument) {
  if (call.onlyReadsMemory(argument) || call.isByValArgument(argument)) return false;
  if (const abi::Model* model = modelOf(call)) return !isDescribed(*model, argument);
  return !isPartOfContainer(call);  // those write whole pointers and sizes, and text with its terminator
}

bool isPartOfContainer(const CallBase& call) {
  const StringRef name = symbolOf(call);
  return (isMemberOfString(name) && !name.contains("E4copyE")) ||
         (name.starts_with("_ZSt") && name.drop_front(6).starts_with("_Rb_tree_")) ||
         name.starts_with("_ZNSt8__detail15_List_node_base") ||
         name.starts_with("_ZNKSt8__detail20_Prime_rehash_policy");
}

bool isConstructor(const Function* function) {
  ItaniumPartialDemangler name;
  const StringRef symbol = function != nullptr ? function->getName() : "";
  return (symbol.contains("C1") || symbol.contains("C2")) && !name.partialDemangle(symbol.str().c_str()) &&
         name.isCtorOrDtor();
}

StringRef calleeNameOf(const CallBase& call) {
  StringRef name = symbolOf(call);
  name.consume_front("llvm.");
  return MDString::get(call.getContext(), name.split('.').first)->getString();
}

bool throws(const CallBase& call) {
  const StringRef name = symbolOf(call);
  return name == "__cxa_throw" || name == "__cxa_rethrow" ||
         (name.starts_with("_ZSt") && (name.contains("__throw_") || name.contains("rethrow_exception")));
}

Ending endingOf(const CallBase& call) {
  const Function* callee = call.getCalledFunction();
  const StringRef name = symbolOf(call);
  if (const abi::Model* model = callee != nullptr ? modelOf(*callee) : nullptr; model != nullptr && model->exits)
    return Ending::Exits;
  if (callee != nullptr && !callee->isDeclaration()) {
    const auto leaves = [](const BasicBlock& block) {
      return isa<ReturnInst>(block.getTerminator()) && (block.isEntryBlock() || !pred_empty(&block));
    };
    if (any_of(reverse(*callee), leaves) || name.starts_with("__")) return Ending::None;
    return any_of(instructions(*callee),
                  [](const Instruction& each) {
                    return isa<CallBase>(each) && symbolOf(cast<CallBase>(each)).ends_with("exit");
                  })
               ? Ending::Exits
               : Ending::MayExit;
  }
  const bool isOtherWayOut = throws(call) || name.starts_with("__") || name.starts_with("_ZSt") ||
                             name.ends_with("longjmp") || name == "_Unwind_Resume";
  return call.doesNotReturn() && !isOtherWayOut ? Ending::MayExit : Ending::None;
}

bool searchesForLeaks(const Function& function) {
  return is_contained({"belay_check_leaks", "__lsan_do_leak_check", "__lsan_do_recoverable_leak_check"},
                      function.getName());
}

bool onlyWaits(const Function& function) {
  const abi::Model* model = modelOf(function);
  return (model != nullptr && model->waits) || searchesForLeaks(function) ||
         is_contained({"_ZNSt6thread4joinEv", "_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE"},
                      function.getName());
}

bool givesToKernel(const CallBase& call) {
  const abi::Model* model = modelOf(call);
  return (model != nullptr && model->hides) || symbolOf(call).starts_with("io_uring_") || symbolOf(call) == "io_submit";
}

bool isProgramCall(const Instruction& instruction) {
  const auto* call = isRealCall(instruction) ? cast<CallBase>(&instruction) : nullptr;
  return call != nullptr && !call->isInlineAsm() && call->getCallingConv() != CallingConv::PreserveMost;
}

bool isRealCall(const Instruction& instruction) {
  return isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction) && !isMarker(instruction);
}

bool mayEndBlock(const Instruction& instruction) {
  const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  return (intrinsic != nullptr && intrinsic->getIntrinsicID() == Intrinsic::lifetime_end) || mayRelease(instruction);
}

bool mayRelease(const Instruction& instruction) {
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
    return load->isAtomic() && isAcquireOrStronger(load->getOrdering());
  }
  if (isa<FenceInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction)) return true;
  const auto* call = dyn_cast<CallBase>(&instruction);
  if (call == nullptr || isMarker(*call)) return false;
  if (const auto* intrinsic = dyn_cast<IntrinsicInst>(call)) {
    return intrinsic->getIntrinsicID() == Intrinsic::stackrestore ||
           intrinsic->getIntrinsicID() == Intrinsic::coro_suspend;
  }
  const Function* callee = call->getCalledFunction();
  const bool isLibrary = callee != nullptr && callee->isDeclaration();
  if (const HeapCall kind = heapCallOf(*call); kind != HeapCall::None && isLibrary) return kind != HeapCall::Allocate;
  if (call->onlyReadsMemory() && isLibrary) return false;
  // Library functions that may block, such as `read`, can stand between a check and another thread's release.
  return !call->hasFnAttr(Attribute::NoFree) ||
         !(call->hasFnAttr(Attribute::NoSync) || (isLibrary && call->hasFnAttr(Attribute::WillReturn)));
}

}  // namespace belay::compiler
