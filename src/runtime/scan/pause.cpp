#include "runtime/scan/pause.h"

#include <ucontext.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "abi/options.h"
#include "runtime/platform/text.h"
#include "runtime/scan/marks.h"

namespace belay::runtime {
namespace {

constexpr int kPauseSignal = 62;  // SIGRTMAX - 2
constexpr timespec kPatience{0, 50'000'000};

std::atomic<std::uint32_t> pausing;
std::atomic<std::uint32_t> threadsPaused;

/// A thread can enter a system call between being seen to run and getting the signal. glibc loads a call's number
/// right before it, so the call can be made again; it has waited no time yet.
void restartInterruptedCall(greg_t* registers) {
  constexpr unsigned kLoadLength = 5;
  constexpr unsigned kCallLength = 2;
  if (registers[REG_RAX] != -EINTR || registers[REG_RCX] != registers[REG_RIP]) return;
  const auto* code = at<const unsigned char>(registers[REG_RIP] - kLoadLength - kCallLength);
  if (code[0] == 0xb8 && code[kLoadLength] == 0x0f && code[kLoadLength + 1] == 0x05) {
    registers[REG_RIP] -= kLoadLength + kCallLength;
  }
}

void pauseHere(int /*signal*/, siginfo_t* /*information*/, void* context) {
  restartInterruptedCall(static_cast<ucontext_t*>(context)->uc_mcontext.gregs);
  Thread* thread = currentThread;
  if (thread == nullptr || pausing.load() == 0) return;
  thread->pausedAt = stackPointer();
  ++threadsPaused;
  wake(threadsPaused);
  while (pausing.load() != 0) waitWhile(pausing, 1);
}

/// The signal is ours unless the program has given it a meaning.
bool claimSignal() {
  struct sigaction action{};
  sigaction(kPauseSignal, nullptr, &action);
  if (action.sa_handler != SIG_DFL) return action.sa_sigaction == pauseHere;
  action.sa_sigaction = pauseHere;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigfillset(&action.sa_mask);
  return sigaction(kPauseSignal, &action, nullptr) == 0;
}

std::string_view readTaskFile(int id, const char* name, std::span<char> buffer) {
  Text path(buffer);
  path << "/proc/self/task/" << id << '/' << name;
  return {buffer.data(), File(path.terminated()).read(buffer.data(), buffer.size(), 0)};
}

bool blocksPauseSignal(int id) {
  static char buffer[4096];
  std::string_view status = readTaskFile(id, "status", buffer);
  constexpr std::string_view kField = "SigBlk:\t";
  if (status.find(kField) == std::string_view::npos) return true;
  status.remove_prefix(status.find(kField) + kField.size());
  return (takeNumber(status, 16) >> (kPauseSignal - 1) & 1) != 0;
}

/// Takes what the kernel shows of a waiting thread: the call's number, six arguments, then sp and pc.
void observeWaiting(Thread& thread, std::string_view call) {
  Address previous = 0;
  abi::takeField(call, "x");
  while (!call.empty()) {
    const Address word = takeNumber(call, 16);
    markAddress(word);
    abi::takeField(call, "x");
    if (call.empty() && previous != 0) thread.pausedAt = previous - 128;  // below the red zone
    previous = word;
  }
}

}  // namespace

OthersPaused::OthersPaused() {
  threadsPaused = 0;
  pausing = 1;
  std::uint32_t signalled = 0;
  for (Thread* thread = firstThread(); thread != nullptr; thread = thread->next) {
    const int id = thread->id.load();
    thread->pausedAt = 0;
    if (id == 0 || thread == currentThread) continue;
    char buffer[256];
    const std::string_view call = readTaskFile(id, "syscall", buffer);
    if (!call.starts_with("running")) {
      observeWaiting(*thread, call);
    } else if (!blocksPauseSignal(id) && claimSignal() &&
               systemCall(SYS_tgkill, systemCall(SYS_getpid), id, kPauseSignal) == 0) {
      ++signalled;
    }
  }
  for (std::uint32_t paused = 0; (paused = threadsPaused.load()) < signalled;) {
    if (waitWhile(threadsPaused, paused, &kPatience) == -ETIMEDOUT) break;
  }
}

OthersPaused::~OthersPaused() {
  pausing = 0;
  if (threadsPaused.load() != 0 || firstThread()->next != nullptr) wake(pausing);
}

}  // namespace belay::runtime
