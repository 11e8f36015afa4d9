#include "runtime/scan/interrupted_calls.h"

#include <sys/syscall.h>

#include <cerrno>
#include <csignal>
#include <utility>

extern "C" [[gnu::visibility("hidden")]] const char __start_belay_resume[], __stop_belay_resume[];

namespace belay::runtime {
namespace {

constexpr unsigned kCallLength = 2;

/// The handler's own call has been interrupted in turn.
[[gnu::tls_model("initial-exec")]] constinit thread_local bool isToRepeat;
/// The handler has run elsewhere than in its own call. Its return makes the kernel forget a deadline.
[[gnu::tls_model("initial-exec")]] constinit thread_local volatile bool isDeadlineLost;

/// A thread can enter a call between being seen to run and getting the signal, and the kernel does not say which.
/// glibc loads the number with `mov $number, %eax` or `xor %eax, %eax`, right before the call or nearly so.
std::optional<long> numberBefore(Address pc) {
  constexpr unsigned kFarthest = 16;
  const auto* end = at<const unsigned char>(pc - kCallLength);
  if ((pc % kPageSize < kFarthest + kCallLength && !isMapped(pc - kFarthest - kCallLength)) || end[0] != 0x0f ||
      end[1] != 0x05) {
    return std::nullopt;
  }
  for (const unsigned char* code = end - 2; code >= end - kFarthest; --code) {
    if (code[0] == 0x31 && code[1] == 0xc0 && (code[-1] & 0xf0) != 0x40) return 0;
    if (code + 5 <= end && code[0] == 0xb8 && code[-1] != 0x41 && code[2] <= 1 && code[3] == 0 && code[4] == 0) {
      return code[1] | code[2] << 8;
    }
  }
  return std::nullopt;
}

[[gnu::noinline, gnu::section("belay_resume")]] long repeat(long number, const greg_t* registers) {
  return systemCall(number, registers[REG_RDI], registers[REG_RSI], registers[REG_RDX], registers[REG_R10],
                    registers[REG_R8], registers[REG_R9]);
}

/// The kernel remembers the deadline of these until the handler returns.
bool keepsDeadline(long number, const greg_t* registers) {
  return number == SYS_nanosleep || number == SYS_poll || number == SYS_futex || number == SYS_restart_syscall ||
         (number == SYS_clock_nanosleep && (registers[REG_RSI] & TIMER_ABSTIME) == 0);
}

/// Whether one of the program's own signals has come meanwhile, and so is a true cause for the call to fail.
bool isSignalDue(const ucontext_t& context) {
  std::uint64_t pending = 0;
  systemCall(SYS_rt_sigpending, &pending, sizeof pending);
  for (pending &= ~*at<const std::uint64_t>(addressOf(&context.uc_sigmask)); pending != 0; pending &= pending - 1) {
    struct sigaction action{};
    if (sigaction(std::countr_zero(pending) + 1, nullptr, &action) == 0 && action.sa_handler != SIG_DFL &&
        action.sa_handler != SIG_IGN) {
      return true;
    }
  }
  return false;
}

/// A transfer that a signal has cut short, where the program may count on getting all of it.
void finishTransfer(long number, greg_t* registers) {
  const bool isRandom = number == SYS_getrandom;
  if (number != SYS_write && number != SYS_sendto && !isRandom) return;
  greg_t rest[NGREG];
  std::copy_n(registers, NGREG, rest);
  rest[isRandom ? REG_RDI : REG_RSI] += registers[REG_RAX];
  greg_t& left = rest[isRandom ? REG_RSI : REG_RDX];
  left -= registers[REG_RAX];
  if (left > 0) registers[REG_RAX] += std::max(repeat(number, rest), 0L);
}

bool mayBeCutShort(long number) { return number == SYS_write || number == SYS_sendto || number == SYS_getrandom; }

}  // namespace

bool isResumedCall(Address pc) {
  return Range{addressOf(__start_belay_resume), addressOf(__stop_belay_resume)}.contains(pc);
}

bool canBeResumed(const WaitingCall& call) {
  constexpr long kUnsafe[] = {SYS_writev,   SYS_sendmsg, SYS_sendmmsg, SYS_sendfile, SYS_splice,
                              SYS_vmsplice, SYS_connect, SYS_close,    SYS_ioctl,    SYS_io_uring_enter};
  return std::ranges::find(kUnsafe, call.number) == std::end(kUnsafe) && !call.waitsForAll;
}

void resumeInterruptedCall(ucontext_t& context, const WaitingCall& call) {
  greg_t* registers = context.uc_mcontext.gregs;
  const auto pc = static_cast<Address>(registers[REG_RIP]);
  const bool hasFailed = registers[REG_RAX] == -EINTR;
  if (!hasFailed || !isResumedCall(pc)) isDeadlineLost = true;
  if (registers[REG_RCX] != registers[REG_RIP] || (!hasFailed && registers[REG_RAX] <= 0)) return;
  const std::optional<long> number = call.pc == pc ? call.number : numberBefore(pc);
  const bool isOwnCall = isResumedCall(pc);
  if ((!isOwnCall && (!number || (!hasFailed && !mayBeCutShort(*number)))) || isSignalDue(context)) return;
  if (isOwnCall && call.pc != pc) {
    isToRepeat = hasFailed;
    return;
  }

  isDeadlineLost = false;
  systemCall(SYS_rt_sigprocmask, SIG_SETMASK, &context.uc_sigmask, nullptr, sizeof(std::uint64_t));
  if (hasFailed) {
    const bool restarts = keepsDeadline(*number, registers);
    registers[REG_RAX] = repeat(restarts ? SYS_restart_syscall : *number, registers);
    isToRepeat |= restarts && isDeadlineLost && registers[REG_RAX] == -EINTR;
    while (std::exchange(isToRepeat, false)) registers[REG_RAX] = repeat(*number, registers);
  } else {
    finishTransfer(*number, registers);
  }
}

}  // namespace belay::runtime
