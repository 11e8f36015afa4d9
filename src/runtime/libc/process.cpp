// The process's start, forks and end, and the modules that it loads.
#include <pthread.h>

#include <dlfcn.h>
#include <cstdlib>
#include <utility>

#include "abi/entry_points.h"
#include "runtime/blocks/arguments.h"
#include "runtime/blocks/globals.h"
#include "runtime/blocks/mappings.h"
#include "runtime/blocks/storage.h"
#include "runtime/checks/resources.h"
#include "runtime/findings/fatal_signals.h"
#include "runtime/findings/report.h"
#include "runtime/findings/settings.h"
#include "runtime/leaks/places.h"
#include "runtime/leaks/search.h"
#include "runtime/leaks/watcher.h"
#include "runtime/libc/ownership.h"
#include "runtime/libc/threads.h"
#include "runtime/platform/linkage.h"
#include "runtime/platform/modules.h"
#include "runtime/platform/tool.h"
#include "runtime/results/heap_profile.h"
#include "runtime/results/log.h"
#include "runtime/threads/callers.h"
#include "runtime/threads/departed.h"
#include "runtime/threads/traces.h"

BELAY_DECLARE_REAL(quick_exit);
#ifndef BELAY_STATIC
BELAY_DECLARE_REAL(dlclose);
#endif

namespace belay::runtime {
namespace {

constexpr unsigned kUnoptimisedTraceDepth = 16;

long ownProcess;

void beforeFork() {
  searchLock.lock();
  reportLock.lock();
  globalsLock.lock();
  mappingsLock.lock();
  partsLock.lock();
  heapLock.lock();
}

void afterFork() {
  heapLock.unlock();
  partsLock.unlock();
  mappingsLock.unlock();
  globalsLock.unlock();
  reportLock.unlock();
  searchLock.unlock();
}

void afterForkInChild() {
  afterFork();
  freeLoadersLock();
  forgetOtherThreads();
  forgetFindings();
  forgetWatcher();
  watchThreadEnds();
  disinheritBlocks();
  leaveParentsResults();
  if (profilesHeap) startHeapProfile();
  ownProcess = systemCall(SYS_getpid);
}

/// Settles the leaks, and returns the status to exit with.
int finish(int status, OwnRoots own) {
  // A child that did not come by `fork` has its parent's state.
  if (ownProcess == systemCall(SYS_getpid)) {
    searchForLeaks(Occasion::Ending, own);
    reportOpenResources();
  }
  return conclude(status);
}

/// Registered first, so it runs last. glibc lets a handler call `exit` again, and then flushes the streams.
void atExit(int status, void* /*unused*/) {
  __builtin_unwind_init();
  // The frames of `exit` lie where those of `main` did, and have their stale pointers.
  Address registers[6] = {};
  const Address caller = findCallTo(addressOf(&std::exit), registers);
  const int verdict = finish(status, {caller != 0 ? caller : stackPointer(), registers});
  if (verdict != status) std::exit(verdict);  // NOLINT(concurrency-mt-unsafe)
}

[[gnu::constructor(101)]] void start() {
  static bool started;
  if (std::exchange(started, true)) return;
  noteErrorStream();
  findEarlierHeap();
  addSignalStack(self());
  ownProcess = systemCall(SYS_getpid);
  watchThreadEnds();
  locateTool();
  loadOptions();
  if (!options.results.empty()) openResults(options.results);
  if (keepsResults() && options.profileHeap != 0) {
    traceDepth = abi::LiveHeap::kFrames;
    startHeapProfile();
  }
  if (options.historyDepth != 0) traceDepth = options.historyDepth;
  watchFatalSignals();
  findLoadersLock();
  pthread_atfork(beforeFork, afterFork, afterForkInChild);
  on_exit(atExit, nullptr);
}

/// glibc gives constructors the arguments of `main`.
[[gnu::constructor(102)]] void findArguments(int count, char** arguments) { addArguments(count, arguments); }

// The program's resolvers of indirect functions, and its `.preinit_array`, run before any constructor.
#ifdef BELAY_STATIC
[[gnu::section(".preinit_array"), gnu::used]] void (*const kEarliest)() = mapTables;
#else
extern "C" decltype(&mapTables) belayResolveEarly() {
  mapTables();
  return mapTables;
}
[[gnu::ifunc("belayResolveEarly")]] void mapTablesEarly();
[[gnu::used]] void (*const kEarliest)() = mapTablesEarly;
#endif

}  // namespace

BELAY_EXPORT void exitAtOnce(int status) BELAY_WRAPPER(_exit);
void exitAtOnce(int status) { exitNow(finish(status, BELAY_OWN_ROOTS())); }

BELAY_EXPORT void exitAtOnceToo(int status) BELAY_WRAPPER(_Exit);
void exitAtOnceToo(int status) { exitNow(finish(status, BELAY_OWN_ROOTS())); }

BELAY_EXPORT void exitQuickly(int status) BELAY_WRAPPER(quick_exit);
void exitQuickly(int status) { BELAY_REAL(quick_exit)(finish(status, BELAY_OWN_ROOTS())); }

#ifndef BELAY_STATIC
BELAY_EXPORT int unload(void* handle) BELAY_WRAPPER(dlclose);
int unload(void* handle) { return noteDepartures(BELAY_REAL(dlclose), handle); }
#endif

// Some namespaces cannot be entered by a process with two threads.
BELAY_EXPORT int leaveNamespaces(int flags) BELAY_WRAPPER(unshare);
int leaveNamespaces(int flags) {
  stopWatcher(false);
  return withErrno(systemCall(SYS_unshare, flags));
}

BELAY_EXPORT int enterNamespace(int descriptor, int type) BELAY_WRAPPER(setns);
int enterNamespace(int descriptor, int type) {
  stopWatcher(false);
  return withErrno(systemCall(SYS_setns, descriptor, type));
}

}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

void belay_addModule(const Global* begin, const Global* end, Address sitesBegin, Address sitesEnd) {
  start();
  mentionEarlierHeap();
  // The program's own code is walked without the table of rules.
  const std::optional<Module> module = moduleAt(addressOf(__builtin_return_address(0)));
  if (module && *module->path == 0) checkedCode = module->segment;
  addGlobals({begin, end});
  if (sitesBegin != 0) addSiteTables({sitesBegin, sitesEnd});
}

void belay_removeModule(const Global* begin, const Global* end, Address sitesBegin, Address sitesEnd) {
  // The program's own globals stay to the end.
  if (checkedCode.contains(addressOf(__builtin_return_address(0)))) return;
  removeGlobals({begin, end});
  Address unused[6];
  if (sitesBegin != 0 && findCallTo(addressOf(&std::exit), unused) == 0) removeSiteTables({sitesBegin, sitesEnd});
  for (Thread* thread = firstThread(); thread != nullptr; thread = thread->next) thread->unset.lastUse = nullptr;
}

void belay_addFile(std::uint32_t disabledKinds, std::uint32_t flags) {
  start();
  disableWithoutSite(disabledKinds);
  anyCodeTracksUnset |= (flags & kTracksUnset) != 0 && !isTurnedOff(Kind::Uninitialized, true);
  if ((flags & kTracksLosses) != 0 && !isTurnedOff(Kind::Leak, true) && !std::exchange(anyCodeTracksLosses, true)) {
    isWatcherWanted = options.watchLeaks != 0;
  }
  if ((flags & kUnoptimised) != 0 && options.historyDepth == 0)
    traceDepth = std::max(traceDepth, kUnoptimisedTraceDepth);
}

}  // namespace belay::abi
