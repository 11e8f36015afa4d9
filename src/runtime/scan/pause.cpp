#include "runtime/scan/pause.h"

#include <sys/syscall.h>

#include <sys/socket.h>
#include <cerrno>
#include <csignal>
#include <utility>

#include "abi/options.h"
#include "runtime/platform/text.h"
#include "runtime/scan/interrupted_calls.h"
#include "runtime/scan/stacks.h"

namespace belay::runtime {
namespace {

constexpr timespec kPatience{0, 50'000'000};
constexpr std::uint64_t kRedZone = 128;

using Handler = void (*)(int, siginfo_t*, void*);

/// As the kernel has it. The C library refuses to touch its own signals.
struct SignalAction {
  Handler handler;
  std::uint64_t flags;
  void (*restorer)();
  std::uint64_t mask;
};

Handler libraryHandler;
std::atomic<std::uint32_t> pauseNumber;  // odd while a pause lasts
std::atomic<std::uint32_t> threadsPaused;
std::atomic<const std::string_view*> textToPrint;
std::atomic<std::uint32_t> textsPrinted;

void pauseHere(int signal, siginfo_t* information, void* context) {
  if (information->si_code != SI_QUEUE) {
    libraryHandler(signal, information, context);
    return;
  }
  Thread* thread = currentThread;
  if (const std::string_view* text = textToPrint.exchange(nullptr)) {
    printError(*text);
    ++textsPrinted;
    wake(textsPrinted);
  }
  const WaitingCall call = thread != nullptr ? std::exchange(thread->pause.call, {}) : WaitingCall{};
  if (const std::uint32_t number = pauseNumber.load(); thread != nullptr && number % 2 == 1) {
    thread->pause.stackPointer = stackPointer();
    thread->pause.number = number;
    ++threadsPaused;
    wake(threadsPaused);
    while (pauseNumber.load() == number) waitWhile(pauseNumber, number);
  }
  resumeInterruptedCall(*static_cast<ucontext_t*>(context), call);
}

/// The C library installs its handler when it makes its first thread. Ours goes in front.
bool claimSignal() {
  SignalAction action{};
  systemCall(SYS_rt_sigaction, kPauseSignal, nullptr, &action, sizeof action.mask);
  if (action.handler == pauseHere) return true;
  if (action.restorer == nullptr || (action.flags & SA_SIGINFO) == 0) return false;
  libraryHandler = action.handler;
  action = {pauseHere, (action.flags | SA_RESTART) & ~std::uint64_t{SA_ONSTACK}, action.restorer, ~std::uint64_t{0}};
  return systemCall(SYS_rt_sigaction, kPauseSignal, &action, nullptr, sizeof action.mask) == 0;
}

bool interrupt(Thread& thread, const WaitingCall& call) {
  siginfo_t information{};
  information.si_signo = kPauseSignal;
  information.si_code = SI_QUEUE;
  thread.pause.call = call;
  return claimSignal() &&
         systemCall(SYS_rt_tgsigqueueinfo, systemCall(SYS_getpid), thread.id.load(), kPauseSignal, &information) == 0;
}

/// What the kernel shows of a thread.
struct Sighting {
  enum State : std::uint8_t { Gone, Running, Waiting } state = Running;
  WaitingCall call;
  Address words[8] = {};  ///< The call's six arguments, then sp and pc.
};

Sighting lookAt(const Thread& thread) {
  char buffer[256];
  Text path(buffer);
  path << "/proc/self/task/" << thread.id.load() << "/syscall";
  std::string_view line(buffer, File(path.terminated()).read(buffer, sizeof buffer, 0));
  if (line.empty() || line.starts_with("running")) return {hasEnded(thread) ? Sighting::Gone : Sighting::Running};
  if (line.starts_with("-1 0x0 0x0")) return {Sighting::Gone};  // the main thread, after `pthread_exit`
  if (line.starts_with('-')) return {};                         // in a page fault
  Sighting found{Sighting::Waiting, {static_cast<long>(takeNumber(line, 10))}};
  for (Address& word : found.words) {
    abi::takeField(line, "x");
    word = takeNumber(line, 16);
  }
  found.call.pc = found.words[7];
  const bool receives = found.call.number == SYS_recvfrom || found.call.number == SYS_recvmsg;
  found.call.waitsForAll = receives && (found.words[found.call.number == SYS_recvfrom ? 3 : 2] & MSG_WAITALL) != 0;
  return found;
}

template <typename Visit>
void forEachOtherThread(Visit visit) {
  for (Thread* thread = firstThread(); thread != nullptr; thread = thread->next) {
    if (thread->id.load() != 0 && thread != currentThread && !thread->isWatcher) visit(*thread);
  }
}

/// Returns whether the thread has been sent the signal.
bool hold(Thread& thread, Pause which, Sink sink) {
  thread.pause.stackPointer = 0;
  thread.pause.timeUsed = which == Pause::All ? processorTimeOf(thread.id.load()) : 0;
  const Sighting seen = lookAt(thread);
  if (seen.state == Sighting::Gone) {
    thread.pause.number = pauseNumber.load();
    if (thread.number == 1) thread.pause.stackPointer = thread.stack.end - kPageSize;  // its arguments stay
    return false;
  }
  if (seen.state == Sighting::Waiting) {
    const Address sp = seen.words[6];
    thread.pause.stackPointer = sp - kRedZone;
    if (waitsWithRootsGiven(thread, sp)) return false;
    for (const Address word : std::span(seen.words).first(6)) findPointer(word, sink);
    if (which == Pause::Running || isResumedCall(seen.call.pc)) return false;
  }
  thread.pause.timeUsed = 0;
  return (seen.state == Sighting::Running || canBeResumed(seen.call)) && interrupt(thread, seen.call);
}

}  // namespace

OthersPaused::OthersPaused(Pause which, Sink sink) : threadsAdopted_(threadsAdopted()) {
  threadsPaused = 0;
  const std::uint32_t number = ++pauseNumber;
  std::uint32_t signalled = 0;
  forEachOtherThread([&](Thread& thread) { signalled += hold(thread, which, sink) ? 1 : 0; });
  for (std::uint32_t paused = 0; (paused = threadsPaused.load()) < signalled;) {
    if (waitWhile(threadsPaused, paused, &kPatience) == -ETIMEDOUT) break;
  }
  forEachOtherThread([&](const Thread& thread) {
    areAllSeen_ &= thread.pause.number.load() == number || thread.pause.timeUsed != 0 || hasEnded(thread);
  });
}

bool OthersPaused::wereStill() const {
  // A thread that has begun meanwhile may have the state of one that was seen to be gone.
  bool still = areAllSeen_ && threadsAdopted_ == threadsAdopted();
  forEachOtherThread([&](const Thread& thread) {
    still &=
        thread.pause.number.load() == pauseNumber.load() || thread.pause.timeUsed == processorTimeOf(thread.id.load());
  });
  return still;
}

OthersPaused::~OthersPaused() {
  ++pauseNumber;
  if (firstThread()->next != nullptr) wake(pauseNumber);
}

void letOthersComeToRest() {
  // By the thread's own time, so that a busy machine gives the same result.
  constexpr std::uint64_t kTurn = 1'000'000;
  constexpr std::uint64_t kLongestWait = 250'000'000;
  constexpr timespec kNap{0, 100'000};
  const std::uint64_t deadline = timeOn(CLOCK_MONOTONIC) + kLongestWait;
  forEachOtherThread([&](const Thread& thread) {
    const std::uint64_t used = processorTimeOf(thread.id.load());
    while (lookAt(thread).state == Sighting::Running && processorTimeOf(thread.id.load()) - used < kTurn &&
           timeOn(CLOCK_MONOTONIC) < deadline) {
      systemCall(SYS_nanosleep, &kNap, nullptr);
    }
  });
}

void printThroughProgram(std::string_view text) {
  const std::uint32_t before = textsPrinted.load();
  textToPrint = &text;
  for (int tries = 0; tries < 100 && textsPrinted.load() == before; ++tries) {
    bool isAsked = false;
    forEachOtherThread([&](Thread& thread) {
      const Sighting seen = isAsked || textToPrint.load() == nullptr ? Sighting{Sighting::Gone} : lookAt(thread);
      isAsked |= (seen.state == Sighting::Running || (seen.state == Sighting::Waiting && canBeResumed(seen.call))) &&
                 interrupt(thread, seen.call);
    });
    waitWhile(textsPrinted, before, &kPatience);
  }
  // Once a thread has taken the text, it must stay until that is done with it.
  for (const bool isTaken = textToPrint.exchange(nullptr) == nullptr; isTaken && textsPrinted.load() == before;) {
    waitWhile(textsPrinted, before);
  }
}

}  // namespace belay::runtime
