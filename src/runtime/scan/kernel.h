// The pointers that the kernel keeps for the program and will show.
#pragma once

#include "runtime/scan/marks.h"

namespace belay::runtime {

/// Those in epoll sets and timers, and the calling thread's signal stack. `buffer` must hold the longest line.
void findPointersInKernel(std::span<char> buffer, Sink sink);

}  // namespace belay::runtime
