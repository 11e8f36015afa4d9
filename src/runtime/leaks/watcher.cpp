#include "runtime/leaks/watcher.h"

#include <linux/close_range.h>
#include <pthread.h>
#include <sys/syscall.h>

#include <cerrno>
#include <csignal>

#include "runtime/findings/settings.h"
#include "runtime/leaks/search.h"
#include "runtime/leaks/stamps.h"
#include "runtime/platform/linkage.h"
#include "runtime/scan/pause.h"
#include "runtime/threads/callers.h"

namespace belay::runtime {
namespace {

constexpr std::uint64_t kMillisecond = 1'000'000;
constexpr std::uint64_t kShortestRest = 200 * kMillisecond;
constexpr std::uint64_t kSecondLook = 40 * kMillisecond;
constexpr std::uint64_t kIdleRest = 12;  // times as long as the last search took
constexpr std::uint64_t kBusyRest = 40;
constexpr std::uint64_t kStackSize = 256 * KiB;

enum State : std::uint8_t { kStopped, kRunning, kStopping };

std::atomic<std::uint32_t> state;
pthread_t handle;
long process, watcherId;

/// Returns whether to go on.
bool rest(std::uint64_t nanoseconds) {
  const timespec length{static_cast<time_t>(nanoseconds / (1000 * kMillisecond)),
                        static_cast<long>(nanoseconds % (1000 * kMillisecond))};
  waitWhile(state, kRunning, &length);
  return state.load() == kRunning;
}

void printFromWatcher(std::string_view text) {
  const long program = systemCall(SYS_pidfd_open, process, 0);
  const long borrowed = program >= 0 ? systemCall(SYS_pidfd_getfd, program, 2, 0) : program;
  if (borrowed >= 0) {
    writeAll(borrowed, text);
  } else {
    printThroughProgram(text);
  }
  systemCall(SYS_close_range, 0, INT_MAX, 0);
}

std::uint64_t programsTime() { return timeOn(CLOCK_PROCESS_CPUTIME_ID) - timeOn(CLOCK_THREAD_CPUTIME_ID); }

void* watch(void* /*unused*/) {
  watcherId = systemCall(SYS_gettid);
  Thread& thread = adoptThread(Thread::kWatcherNumber);
  {
    const Locked searching(searchLock);  // this allocates, and no search holds the watcher
    thread.stack = ownStack();
  }
  thread.pause.stackPointer = BELAY_FRAME();
  // With no descriptors in common, the files that a search opens cannot take a number that the program counts on.
  if (systemCall(SYS_close_range, 0, ~0U, CLOSE_RANGE_UNSHARE) == 0) errorRoute = printFromWatcher;
  constexpr std::uint64_t kNoise = 20'000;  // between the two readings of the clocks
  std::uint64_t searched = 0;               // the program's time at the last search
  std::uint64_t seen = 0;                   // and at the last waking
  std::uint64_t cost = 0;
  std::uint64_t rested = 0;
  bool hasSuspects = false;
  while (rest(hasSuspects ? kSecondLook : kShortestRest)) {
    rested += hasSuspects ? kSecondLook : kShortestRest;
    const std::uint64_t used = programsTime();
    const bool isBusy = used > std::exchange(seen, used) + kShortestRest / 10;
    if (rested < cost * (isBusy && !hasSuspects ? kBusyRest : kIdleRest) ||
        (!hasSuspects && used < searched + kNoise && rested < 10 * kShortestRest + kBusyRest * cost)) {
      continue;
    }
    const std::uint64_t before = timeOn(CLOCK_THREAD_CPUTIME_ID);
    searched = used;
    hasSuspects = searchForLeaks(Occasion::Watching, {BELAY_FRAME(), {}});
    cost = timeOn(CLOCK_THREAD_CPUTIME_ID) - before;
    rested = 0;
  }
  return nullptr;
}

}  // namespace

bool isWatcherWanted;

void startWatcherFor(TraceId allocation) {
  // Inside a library, the allocation may come with any lock held.
  if (codeOf(allocation) == Code::Plain || !__atomic_exchange_n(&isWatcherWanted, false, __ATOMIC_ACQ_REL)) return;
  const int savedErrno = errno;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  const SignalsBlocked blocked;
  process = systemCall(SYS_getpid);
  state = kRunning;
  pthread_attr_setstacksize(&attributes, kStackSize);
  // Its stack has to hold the program's thread-locals too.
  if (createPlainThread(&handle, &attributes, watch, nullptr) != 0 &&
      createPlainThread(&handle, nullptr, watch, nullptr) != 0) {
    state = kStopped;
  }
  pthread_attr_destroy(&attributes);
  errno = savedErrno;
}

void stopWatcher(bool forGood) {
  std::uint32_t running = kRunning;
  if (forGood) isWatcherWanted = false;
  if (process != systemCall(SYS_getpid) || self().isWatcher || !state.compare_exchange_strong(running, kStopping)) {
    return;
  }
  wake(state);
  joinPlainThread(handle, nullptr);
  // It counts as a thread of the process a little longer than it takes to join.
  while (!forGood && systemCall(SYS_tgkill, process, watcherId, 0) == 0) systemCall(SYS_sched_yield);
  state = kStopped;
  isWatcherWanted = !forGood;
}

void forgetWatcher() { isWatcherWanted |= state.exchange(kStopped) == kRunning; }

}  // namespace belay::runtime
