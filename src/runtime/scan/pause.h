// Holds the other threads still for a scan, with their registers on their stacks.
//
// Only threads that are running get a signal: one that waits in a system call moves no pointer, and a signal would
// make its call fail. It may wake during the scan. That can hide a dangling pointer, but never frees a live block.
#pragma once

#include "runtime/threads/thread.h"

namespace belay::runtime {

class OthersPaused {
 public:
  OthersPaused();
  ~OthersPaused();
  OthersPaused(const OthersPaused&) = delete;
  OthersPaused& operator=(const OthersPaused&) = delete;
};

}  // namespace belay::runtime
