// Reports a signal that ends the program, and then lets it do so. The program's own handlers take precedence.
#pragma once

#include "runtime/threads/thread.h"

namespace belay::runtime {

void watchFatalSignals();

/// Gives the calling thread a stack on which an overflow of its own can be reported.
void addSignalStack(Thread& thread);

}  // namespace belay::runtime
