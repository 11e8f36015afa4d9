#include "compiler/callees.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/markers.h"

namespace belay::compiler {

using namespace llvm;

namespace {

StringRef symbolOf(const CallBase& call) {
  return call.getCalledFunction() != nullptr ? call.getCalledFunction()->getName() : "";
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
  if (callee == nullptr || callee->isIntrinsic()) return nullptr;
  // A program's own function of the same name is checked as any other, but a header's inline wrapper is the library.
  if (!callee->isDeclarationForLinker() && !callee->getName().ends_with(".inline")) return nullptr;
  const abi::Model* model = abi::modelNamed(callee->getName());
  if (model == nullptr || model->effects[0].destroys()) return nullptr;
  const auto has = [&call](int index, bool pointer) {
    if (index == abi::Effect::kNone) return true;
    if (static_cast<unsigned>(index) >= call.arg_size()) return false;
    const Type* type = call.getArgOperand(index)->getType();
    return pointer ? type->isPointerTy() : type->isIntegerTy();
  };
  const auto fits = [&](const abi::Effect& effect) {
    return has(effect.buffer, true) && has(effect.other, true) && has(effect.count, false) &&
           has(effect.value, false) && has(effect.factor, false);
  };
  return all_of(model->effects, fits) ? model : nullptr;
}

bool onlyBorrows(const CallBase& call, unsigned argument) {
  if (const abi::Model* model = modelOf(call)) {
    const auto tokenises = [](const abi::Effect& effect) { return effect.action == abi::Action::ReadStringOrNull; };
    const bool returnsCopy = call.getType()->isPointerTy() && !call.use_empty() && heapCallOf(call) == HeapCall::None;
    return !returnsCopy && none_of(model->effects, tokenises) && model->name != "strsep";
  }
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->hasFnAttribute(kLibraryAttribute)) return false;
  return argument >= callee->arg_size() || call.doesNotCapture(argument);
}

bool mayReceivePointer(const CallBase& call, unsigned argument) {
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration()) return false;
  const StringRef name = callee->getName();
  if (name.contains("strtok") || name.contains("wcstok")) return argument == 2;
  if (name.contains("strto") || name.contains("wcsto") || name.contains("recv")) return argument == 1;
  if (name.contains("scanf")) return argument >= callee->arg_size();
  if (name.contains("fread") || name.contains("strsep") || name.contains("getline") || name.contains("getdelim")) {
    return argument == 0;
  }
  return argument == 1 && (is_contained({"read", "pread", "pread64", "__read_chk"}, name) || name.contains("readv"));
}

bool isMemberOfString(StringRef symbol) {
  return symbol.starts_with("_ZNSt7__cxx1112basic_string") || symbol.starts_with("_ZNKSt7__cxx1112basic_string");
}

bool mayWriteUnseen(const CallBase& call, unsigned argument) {
  if (call.onlyReadsMemory(argument) || call.isByValArgument(argument)) return false;
  if (const abi::Model* model = modelOf(call)) {
    return none_of(model->effects, [=](const abi::Effect& effect) {
      return std::cmp_equal(effect.buffer, argument) || std::cmp_equal(effect.other, argument);
    });
  }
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
  if (is_contained({"exit", "_exit", "_Exit", "quick_exit", "err", "errx", "verr", "verrx", "pthread_exit"}, name)) {
    return Ending::Exits;
  }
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

bool onlyWaits(const Function& function) {
  static constexpr StringRef kNames[] = {"sleep",
                                         "usleep",
                                         "nanosleep",
                                         "clock_nanosleep",
                                         "pause",
                                         "sigsuspend",
                                         "sigwait",
                                         "sigwaitinfo",
                                         "sigtimedwait",
                                         "poll",
                                         "ppoll",
                                         "select",
                                         "pselect",
                                         "epoll_wait",
                                         "epoll_pwait",
                                         "accept",
                                         "accept4",
                                         "read",
                                         "__read_chk",
                                         "recv",
                                         "recvfrom",
                                         "recvmsg",
                                         "wait",
                                         "waitpid",
                                         "waitid",
                                         "sem_wait",
                                         "sem_timedwait",
                                         "pthread_join",
                                         "pthread_barrier_wait",
                                         "pthread_cond_wait",
                                         "pthread_cond_timedwait",
                                         "pthread_cond_clockwait",
                                         "_ZNSt6thread4joinEv",
                                         "_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE",
                                         "belay_check_leaks"};
  return is_contained(kNames, function.getName());
}

bool givesToKernel(const CallBase& call) {
  const StringRef name = symbolOf(call);
  return name.starts_with("io_uring_") ||
         is_contained({"syscall", "ioctl", "prctl", "sigaltstack", "sigqueue", "pthread_sigqueue", "io_submit",
                       "mq_send", "mq_notify", "msgsnd"},
                      name);
}

bool isProgramCall(const Instruction& instruction) {
  const auto* call = isRealCall(instruction) ? cast<CallBase>(&instruction) : nullptr;
  return call != nullptr && !call->isInlineAsm() && call->getCallingConv() != CallingConv::PreserveMost;
}

bool isRealCall(const Instruction& instruction) {
  return isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction) && !isMarker(instruction);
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
