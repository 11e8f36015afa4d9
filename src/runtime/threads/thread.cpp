#include "runtime/threads/thread.h"

#include <sys/resource.h>

#include <pthread.h>
#include <cerrno>

extern "C" void* __libc_stack_end;

namespace belay::runtime {
namespace {

std::atomic<Thread*> allThreads;
std::atomic<std::uint32_t> threadsNumbered, adoptions;

Range mainStack() {
  rlimit limit{};
  systemCall(SYS_getrlimit, RLIMIT_STACK, &limit);
  const Address top = roundUp(addressOf(__libc_stack_end), kPageSize);
  const std::uint64_t size = std::min<std::uint64_t>(limit.rlim_cur, 64 * GiB);
  constexpr std::uint64_t kSmallestGap = 120 * MiB;  // that Linux leaves between the stack's top and other mappings
  return {top - std::max(size, std::min(size + kExtraMainStack, kSmallestGap)), top};
}

/// A reused state keeps its stock of slots and its signal stack.
Thread& claimState(int id) {
  for (Thread* thread = allThreads.load(); thread != nullptr; thread = thread->next) {
    int previous = thread->id.load();
    const bool available = previous == 0 || (loadRelaxed(thread->exiting) && hasEnded(*thread));
    if (available && thread->id.compare_exchange_strong(previous, id)) return *thread;
  }
  auto* fresh = allocateInternal<Thread>();
  fresh->id = id;
  fresh->next = allThreads.load();
  while (!allThreads.compare_exchange_weak(fresh->next, fresh)) {
  }
  return *fresh;
}

}  // namespace

constinit thread_local Thread* currentThread;
constinit thread_local abi::ThreadWords threadWords{};

Thread& adoptThread(std::uint32_t number) {
  mapTables();
  const long id = systemCall(SYS_gettid);
  Thread& thread = claimState(static_cast<int>(id));
  storeRelaxed(thread.exiting, false);
  thread.number = number != 0 ? number : takeThreadNumber();
  thread.epoch = thread.number << 20;  // so that one thread's epoch is unlikely to pass for another's
  thread.passedInUse = 0;
  thread.lastCallOut = 0;
  thread.lastFault = thread.missingElement = {};
  thread.remarksAtBirth = thread.ignoringDepth = 0;
  thread.pools.frame = 0;
  thread.unset.flightCount = 0;
  thread.unset.isChangingFlights = false;
  thread.unset.lastUse = nullptr;
  thread.unset.lastValue = 0;
  std::ranges::fill(thread.returned, ReturnedPointer{});
  const Range main = id == systemCall(SYS_getpid) ? mainStack() : Range{};
  thread.stack = main.contains(stackPointer()) ? main : Range{};
  thread.isWatcher = number == Thread::kWatcherNumber;
  thread.words = thread.stack.empty() ? nullptr : &threadWords;
  thread.pause.stackPointer = 0;

  std::ranges::fill(thread.lent, Record());
  currentThread = &thread;
  ++adoptions;
  return thread;
}

std::uint32_t threadsAdopted() { return adoptions.load(); }

std::uint32_t takeThreadNumber() { return ++threadsNumbered; }

Thread* firstThread() { return allThreads.load(); }

bool hasEnded(const Thread& thread) {
  return systemCall(SYS_tgkill, systemCall(SYS_getpid), thread.id.load(), 0) == -ESRCH;
}

Range ownStack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* low = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  return {addressOf(low), addressOf(low) + size};
}

bool isInsideLocal(Address sp) {
  for (Address below = sp - kGranuleSize; sp - below < 2 * kChunkSize; below -= 8 * kGranuleSize) {
    if (const Record record = recordAt(below); isReadableBlock(record) && record.admits(sp, 0)) return true;
  }
  return false;
}

[[gnu::noinline]] void wipeDeadStack(std::uint64_t depth) {
  const Range stack = self().stack;
  if (!stack.contains(stackPointer()) || stackPointer() - stack.start < depth + 2 * kPageSize ||
      isInsideLocal(stackPointer())) {
    return;
  }
  void* dead = __builtin_alloca(depth);
  std::memset(dead, 0, depth);
  __asm__ volatile("" : : "r"(dead) : "memory");
}

void forgetEndedThreads() {
  for (Thread* thread = firstThread(); thread != nullptr; thread = thread->next) {
    int id = thread->id.load();
    if (id != 0 && thread != currentThread && hasEnded(*thread)) thread->id.compare_exchange_strong(id, 0);
  }
}

void forgetOtherThreads() {
  for (Thread* thread = firstThread(); thread != nullptr; thread = thread->next) {
    if (thread == currentThread) {
      thread->id = static_cast<int>(systemCall(SYS_gettid));
    } else if (thread->id.exchange(0) != 0) {
      // Its stack will serve new threads, and it may have been halfway through taking a slot.
      clearGranules(thread->stack);
      dropNotes(thread->stack);
      for (HeapCache::Stock& stock : thread->heap.stocks) stock = {};
    }
  }
}

}  // namespace belay::runtime
