// libFuzzer's calls to its sanitizer, which the driver has the linker send here.
#include <dlfcn.h>

#include "runtime/findings/fuzzing.h"
#include "runtime/findings/settings.h"
#include "runtime/leaks/watcher.h"
#include "runtime/platform/linkage.h"

using namespace belay::runtime;

extern "C" BELAY_EXPORT void __wrap___sanitizer_set_death_callback(void (*callback)()) {
  fuzzer.saveInput = callback;
  options.halt = 1;
  stopWatcher(true);  // it would report a leak during some later input
  // Clang links a part of UBSan with the fuzzer, which handles some signals.
  if (void* other = kLinkedStatically ? nullptr : dlsym(RTLD_DEFAULT, "__sanitizer_set_death_callback")) {
    reinterpret_cast<void (*)(void (*)())>(other)(callback);
  }
}

extern "C" BELAY_EXPORT int __wrap___sanitizer_install_malloc_and_free_hooks(decltype(Fuzzer::allocated) allocated,
                                                                             decltype(Fuzzer::freed) freed) {
  fuzzer.allocated = allocated;
  fuzzer.freed = freed;
  return 1;
}
