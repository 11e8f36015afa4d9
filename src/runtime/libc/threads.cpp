#include "runtime/libc/threads.h"

#include <pthread.h>

#include <cerrno>
#include <cstdlib>

#include "abi/entry_points.h"
#include "runtime/blocks/globals.h"
#include "runtime/blocks/locals.h"
#include "runtime/blocks/passed_pointers.h"
#include "runtime/findings/fatal_signals.h"
#include "runtime/leaks/watcher.h"
#include "runtime/platform/linkage.h"
#include "runtime/threads/traces.h"

namespace belay::runtime {
namespace {

constexpr std::uint32_t kArgumentIndex = 3;

struct Start {
  void* (*routine)(void*);
  void* argument;
  std::optional<Record> strayOf;
  std::uint32_t number;
};

/// A stray that a thread has returned, such as the address of its own local, on its way to `pthread_join`.
struct StrayResult {
  std::atomic<pthread_t> thread;
  Provenance provenance;
};

pthread_key_t exitKey;
std::atomic<int> threadsLeft;
StrayResult strayResults[64];

StrayResult& strayResultOf(pthread_t thread) { return strayResults[hashFinish(thread) % std::size(strayResults)]; }

/// A shallow copy, which is not to be destroyed. A stack that the program provides stays as it is.
pthread_attr_t withRoomierStack(const pthread_attr_t* attributes) {
  pthread_attr_t copy;
  pthread_attr_init(&copy);
  if (attributes != nullptr) copy = *attributes;
  void* low = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&copy, &low, &size);
  if (addressOf(low) + size != 0) return copy;
  pthread_attr_getstacksize(&copy, &size);
  pthread_attr_setstacksize(&copy, size + std::min(size * (kThreadStackFactor - 1), kExtraMainStack));
  return copy;
}

/// `returned` points to the thread's state if it left its routine by returning, and to the key otherwise.
void endThread(void* returned) {
  Thread& thread = self();
  removeThreadLocals();
  if (returned != &thread && thread.stack.contains(stackPointer())) releaseStack({thread.stack.start, stackPointer()});
  // The last thread to end calls `exit`, which needs the program's descriptors.
  if (--threadsLeft == 0) stopWatcher(true);
  wipeDeadStack(24 * KiB);  // the C library drops the pages below
  storeRelaxed(thread.exiting, true);
}

void* runThread(void* request) {
  const Start start = *static_cast<Start*>(request);
  Thread& thread = adoptThread(start.number);
  storeRelaxed(static_cast<Start*>(request)->argument, nullptr);  // or this would seem to be where it was lost
  std::free(request);
  thread.stack = ownStack();
  thread.words = &threadWords;
  addSignalStack(thread);
  addThreadLocals();
  pthread_setspecific(exitKey, &exitKey);
  if (start.strayOf) {
    putPassed(thread, {addressOf(start.routine), addressOf(start.argument), start.strayOf->provenance(), 0});
  }
  void* result = start.routine(start.argument);
  const Provenance provenance = abi::belay_collect(addressOf(result), BELAY_FRAME(), abi::kBothBounds);
  StrayResult& kept = strayResultOf(pthread_self());
  if ((static_cast<std::uint64_t>(provenance) & abi::kStray) != 0) {
    kept.provenance = provenance;
    kept.thread = pthread_self();
  } else if (pthread_t own = pthread_self(); kept.thread.load() == own) {
    kept.thread.compare_exchange_strong(own, 0);  // an earlier thread's, which was never joined
  }
  pthread_setspecific(exitKey, &thread);
  return result;
}

}  // namespace

void watchThreadEnds() {
  static const bool kHasKey = pthread_key_create(&exitKey, endThread) == 0;
  threadsLeft = 1;
  if (kHasKey) pthread_setspecific(exitKey, &exitKey);
}

BELAY_EXPORT int createThread(pthread_t* handle, const pthread_attr_t* attributes, void* (*routine)(void*),
                              void* argument) BELAY_WRAPPER(pthread_create);

int createThread(pthread_t* handle, const pthread_attr_t* attributes, void* (*routine)(void*), void* argument) {
  auto* start = static_cast<Start*>(std::malloc(sizeof(Start)));
  if (start == nullptr) return EAGAIN;
  const std::optional<Record> strayOf =
      takePassed(self(), addressOf(argument), addressOf(&pthread_create), kArgumentIndex);
  *start = {routine, argument, strayOf, takeThreadNumber()};
  ++threadsLeft;
  pthread_attr_t roomier = withRoomierStack(attributes);
  int error = createPlainThread(handle, &roomier, runThread, start);
  if (error == EAGAIN) error = createPlainThread(handle, attributes, runThread, start);
  if (error == 0) return 0;
  --threadsLeft;
  std::free(start);
  return error;
}

BELAY_EXPORT int joinThread(pthread_t handle, void** result) BELAY_WRAPPER(pthread_join);

int joinThread(pthread_t handle, void** result) {
  const int error = joinPlainThread(handle, result);
  if (error != 0) return error;
  StrayResult& kept = strayResultOf(handle);
  const Provenance provenance = kept.provenance;
  const bool isStray = kept.thread.compare_exchange_strong(handle, 0);
  if (result != nullptr) {
    abi::belay_remember(addressOf(*result), isStray ? provenance : Provenance::ByValue, addressOf(result));
  }
  return 0;
}

}  // namespace belay::runtime
