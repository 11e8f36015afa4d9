// The ways in which frames go without returning. Their locals must go too, or a later frame of plain code would
// seem to lie inside them.
#include <sys/mman.h>
#include <unwind.h>

#include <bit>
#include <cerrno>
#include <csetjmp>
#include <csignal>

#include "abi/entry_points.h"
#include "runtime/blocks/locals.h"
#include "runtime/leaks/search.h"
#include "runtime/leaks/stamps.h"
#include "runtime/platform/linkage.h"
#include "runtime/threads/thread.h"
#include "runtime/threads/traces.h"
#include "runtime/threads/unwind.h"

extern "C" [[noreturn]] void __longjmp_chk(jmp_buf target, int value) noexcept;

namespace belay::runtime {
namespace {

constexpr std::uint64_t kLargestFiber = 8 * MiB;

/// glibc keeps the stack pointer in the seventh word, scrambled with the guard in the thread's control block.
Address stackPointerIn(const jmp_buf target) {
  Address guard = 0;
  __asm__("mov %%fs:0x30, %0" : "=r"(guard));
  return std::rotr(static_cast<Address>(target->__jmpbuf[6]), 17) ^ guard;
}

void leaveFramesFor(const jmp_buf target, CallPoint caller, OwnRoots own) {
  const Range ownStack = self().stack;
  const Range skipped{stackPointer(), stackPointerIn(target)};
  if (anyCodeTracksLosses && ownStack.holds(skipped.start, skipped.size())) {
    stampPointersIn({own.stackPointer, skipped.end},
                    abi::stampOf(static_cast<std::uint32_t>(captureTrace(self(), caller)), abi::Fate::JumpedOver));
  }
  if (ownStack.contains(skipped.start) == ownStack.contains(skipped.end)) {
    if (ownStack.contains(skipped.start) || skipped.size() < kLargestFiber) releaseStack(skipped);
    return;
  }
  stack_t signalStack{};
  if (systemCall(SYS_sigaltstack, nullptr, &signalStack) == 0 && (signalStack.ss_flags & SS_ONSTACK) != 0) {
    releaseStack({skipped.start, addressOf(signalStack.ss_sp) + signalStack.ss_size});
    if (ownStack.contains(skipped.end)) releaseStack({ownStack.start, skipped.end});
  }
}

}  // namespace
}  // namespace belay::runtime

using namespace belay::runtime;

#define BELAY_JUMP(name)                                                           \
  BELAY_DECLARE_REAL(name);                                                        \
  BELAY_EXPORT void wrapped_##name(jmp_buf target, int value) BELAY_WRAPPER(name); \
  void wrapped_##name(jmp_buf target, int value) {                                 \
    leaveFramesFor(target, BELAY_CALLER(), BELAY_OWN_ROOTS());                     \
    BELAY_REAL(name)(target, value);                                               \
  }
BELAY_JUMP(longjmp)
BELAY_JUMP(_longjmp)
BELAY_JUMP(siglongjmp)
BELAY_JUMP(__longjmp_chk)

// The unwinder's functions come from the checked module, since its unwinder need not be the one linked in here.
BELAY_EXPORT _Unwind_Reason_Code personality(int version, _Unwind_Action actions,
                                             _Unwind_Exception_Class exceptionClass, _Unwind_Exception* exception,
                                             _Unwind_Context* frame, _Unwind_Personality_Fn own,
                                             decltype(&_Unwind_GetGR) getRegister,
                                             decltype(&_Unwind_GetCFA) getStackPointer) __asm__(BELAY_PERSONALITY);

_Unwind_Reason_Code personality(int version, _Unwind_Action actions, _Unwind_Exception_Class exceptionClass,
                                _Unwind_Exception* exception, _Unwind_Context* frame, _Unwind_Personality_Fn own,
                                decltype(&_Unwind_GetGR) getRegister, decltype(&_Unwind_GetCFA) getStackPointer) {
  const _Unwind_Reason_Code result =
      own != nullptr ? own(version, actions, exceptionClass, exception, frame) : _URC_CONTINUE_UNWIND;
  if ((actions & _UA_CLEANUP_PHASE) != 0 && result == _URC_CONTINUE_UNWIND && getRegister != nullptr &&
      getStackPointer != nullptr) {
    const Range dead{getStackPointer(frame), getRegister(frame, kFramePointerRegister)};
    if (dead.size() < 64 * GiB) releaseStack(dead);
  }
  return result;
}
