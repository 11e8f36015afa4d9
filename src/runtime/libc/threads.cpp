// A thread's start and end.
#include <pthread.h>

#include <cerrno>
#include <cstdlib>

#include "runtime/blocks/globals.h"
#include "runtime/blocks/locals.h"
#include "runtime/blocks/passed_pointers.h"
#include "runtime/findings/fatal_signals.h"
#include "runtime/platform/linkage.h"

BELAY_DECLARE_REAL(pthread_create);

namespace belay::runtime {
namespace {

constexpr std::uint32_t kArgumentIndex = 3;

struct Start {
  void* (*routine)(void*);
  void* argument;
  std::optional<Record> strayOf;
  std::uint32_t number;
};

pthread_key_t exitKey;

Range ownStack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* low = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  return {addressOf(low), addressOf(low) + size};
}

/// `returned` points to the thread's state if it left its routine by returning, and to the key otherwise.
void endThread(void* returned) {
  Thread& thread = self();
  removeThreadLocals();
  if (returned != &thread && thread.stack.contains(stackPointer())) releaseStack({thread.stack.start, stackPointer()});
  storeRelaxed(thread.exiting, true);
}

void* runThread(void* request) {
  const Start start = *static_cast<Start*>(request);
  Thread& thread = adoptThread(start.number);
  std::free(request);
  thread.stack = ownStack();
  addSignalStack(thread);
  addThreadLocals();
  pthread_setspecific(exitKey, &exitKey);
  if (start.strayOf)
    putPassed(thread, {addressOf(start.routine), addressOf(start.argument), start.strayOf->provenance(), 0});
  void* result = start.routine(start.argument);
  pthread_setspecific(exitKey, &thread);
  return result;
}

}  // namespace

BELAY_EXPORT int createThread(pthread_t* handle, const pthread_attr_t* attributes, void* (*routine)(void*),
                              void* argument) BELAY_WRAPPER(pthread_create);

int createThread(pthread_t* handle, const pthread_attr_t* attributes, void* (*routine)(void*), void* argument) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] { pthread_key_create(&exitKey, endThread); });
  auto* start = static_cast<Start*>(std::malloc(sizeof(Start)));
  if (start == nullptr) return EAGAIN;
  const std::optional<Record> strayOf =
      takePassed(self(), addressOf(argument), addressOf(&pthread_create), kArgumentIndex);
  *start = {routine, argument, strayOf, takeThreadNumber()};
  const int error = BELAY_REAL(pthread_create)(handle, attributes, runThread, start);
  if (error != 0) std::free(start);
  return error;
}

}  // namespace belay::runtime
