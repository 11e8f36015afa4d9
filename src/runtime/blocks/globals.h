// The records of globals, literals and thread-locals.
#pragma once

#include <span>

#include "abi/descriptors.h"
#include "runtime/platform/lock.h"

namespace belay::runtime {

using Globals = std::span<const abi::Global>;

void addGlobals(Globals globals);
void removeGlobals(Globals globals);

/// For the calling thread, as it starts.
void addThreadLocals();

/// For the calling thread, as it ends.
void removeThreadLocals();

/// Guards the list of modules that have thread-locals.
extern Lock globalsLock;

}  // namespace belay::runtime
