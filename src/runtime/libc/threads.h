// A thread's start and end.
#pragma once

namespace belay::runtime {

/// For the first thread of the process, and again in a forked child.
void watchThreadEnds();

}  // namespace belay::runtime
