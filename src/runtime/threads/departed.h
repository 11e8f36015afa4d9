// The modules that have been unloaded, for the stacks that were taken while they were there.
#pragma once

#include "runtime/platform/modules.h"
#include "runtime/threads/traces.h"

namespace belay::runtime {

/// Calls `unload`, and remembers the code that has gone by the time that it returns. Thread-safe.
int noteDepartures(int (*unload)(void*), void* handle);

/// The module that had the address when the trace was taken.
std::optional<Module> moduleAt(Address address, TraceId when);

}  // namespace belay::runtime
