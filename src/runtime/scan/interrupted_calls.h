// Keeps a system call from showing that the runtime's signal has interrupted it.
#pragma once

#include <ucontext.h>

#include "runtime/threads/thread.h"

namespace belay::runtime {

/// Whether a call that is known to be waiting can be interrupted.
bool canBeResumed(const WaitingCall& call);

/// For the handler, as its last act. `call` is what the thread was seen to wait in, if anything. The rest of that wait
/// may take place in here.
void resumeInterruptedCall(ucontext_t& context, const WaitingCall& call);

/// Whether a thread that waits at `pc` does so in there, and so has its registers on its stack.
bool isResumedCall(Address pc);

}  // namespace belay::runtime
