// The process's start, forks and end, and the modules that it loads.
#include <pthread.h>

#include <cstdlib>
#include <utility>

#include "abi/entry_points.h"
#include "runtime/blocks/globals.h"
#include "runtime/findings/fatal_signals.h"
#include "runtime/findings/report.h"
#include "runtime/findings/settings.h"
#include "runtime/platform/linkage.h"
#include "runtime/platform/modules.h"
#include "runtime/platform/tool.h"
#include "runtime/threads/traces.h"
#include "runtime/unset/tracking.h"

BELAY_DECLARE_REAL(quick_exit);

namespace belay::runtime {
namespace {

constexpr unsigned kUnoptimisedTraceDepth = 16;

void beforeFork() {
  reportLock.lock();
  globalsLock.lock();
  heapLock.lock();
}

void afterFork() {
  heapLock.unlock();
  globalsLock.unlock();
  reportLock.unlock();
}

void afterForkInChild() {
  afterFork();
  forgetOtherThreads();
  forgetFindings();
}

/// Registered first, so it runs last. glibc lets a handler call `exit` again, and then flushes the streams.
void atExit(int status, void* /*unused*/) {
  if (const int verdict = conclude(status); verdict != status) std::exit(verdict);  // NOLINT(concurrency-mt-unsafe)
}

[[gnu::constructor(101)]] void start() {
  static bool started;
  if (std::exchange(started, true)) return;
  addSignalStack(self());
  locateTool();
  loadOptions();
  if (options.historyDepth != 0) traceDepth = options.historyDepth;
  watchFatalSignals();
  pthread_atfork(beforeFork, afterFork, afterForkInChild);
  on_exit(atExit, nullptr);
}

}  // namespace

BELAY_EXPORT void exitAtOnce(int status) BELAY_WRAPPER(_exit);
void exitAtOnce(int status) { exitNow(conclude(status)); }

BELAY_EXPORT void exitAtOnceToo(int status) BELAY_WRAPPER(_Exit);
void exitAtOnceToo(int status) { exitAtOnce(status); }

BELAY_EXPORT void exitQuickly(int status) BELAY_WRAPPER(quick_exit);
void exitQuickly(int status) { BELAY_REAL(quick_exit)(conclude(status)); }

}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

void belay_addModule(const Global* begin, const Global* end) {
  start();
  // The program's own code is walked without the table of rules.
  const std::optional<Module> module = moduleAt(addressOf(__builtin_return_address(0)));
  if (module && *module->path == 0) checkedCode = module->segment;
  addGlobals({begin, end});
}

void belay_removeModule(const Global* begin, const Global* end) {
  // The program's own globals stay to the end.
  if (checkedCode.contains(addressOf(__builtin_return_address(0)))) return;
  removeGlobals({begin, end});
  for (Thread* thread = firstThread(); thread != nullptr; thread = thread->next) thread->unset.lastUse = nullptr;
}

void belay_trackUnset() {
  start();
  anyCodeTracksUnset = (options.disabled & bitOf(Kind::Uninitialized)) == 0;
}

void belay_addFile(std::uint32_t disabledKinds, std::uint32_t flags) {
  start();
  disableWithoutSite(disabledKinds);
  if ((flags & kUnoptimised) != 0 && options.historyDepth == 0) traceDepth = kUnoptimisedTraceDepth;
}

}  // namespace belay::abi
