// The program and its shared libraries, as loaded.
#pragma once

#include <optional>

#include "runtime/platform/system.h"

namespace belay::runtime {

struct Module {
  const char* path = "";  ///< Empty for the program itself.
  Address bias = 0;       ///< What was added to the addresses in its file.
  Range segment;          ///< The one that was asked about.
  int protection = 0;     ///< Of that.
};

std::optional<Module> moduleAt(Address address);

/// That of the program too.
const char* pathOf(const Module& module);

void forEachCodeSegment(void (*visit)(const Module& module, void* context), void* context);

/// Calls `visit` with each writable segment of each module.
void forEachDataSegment(void (*visit)(Range));

/// glibc leaves the lock of `dl_iterate_phdr` held in a forked child, if another thread had it. The runtime's threads
/// take it, and so do some builds of the unwinder. The first is for start-up, and the second for the child.
void findLoadersLock();
void freeLoadersLock();

}  // namespace belay::runtime
