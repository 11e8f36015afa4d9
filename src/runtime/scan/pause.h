// Holds the other threads still for a scan, with their registers on their stacks.
//
// A thread that waits in a system call moves no pointer, and normally gets no signal. It may wake during the scan,
// and its registers cannot be seen. That can hide a dangling pointer, but never frees a live block; a verdict of a leak
// needs `Pause::All` and `wereStill`.
#pragma once

#include "runtime/scan/marks.h"
#include "runtime/threads/thread.h"

namespace belay::runtime {

enum class Pause : std::uint8_t { Running, All };

/// Needs `heapLock`.
class OthersPaused {
 public:
  OthersPaused(Pause which, Sink sink);
  ~OthersPaused();
  OthersPaused(const OthersPaused&) = delete;
  OthersPaused& operator=(const OthersPaused&) = delete;

  /// Whether every pointer of the other threads has been on their stacks all along.
  [[nodiscard]] bool wereStill() const;

 private:
  std::uint32_t threadsAdopted_;
  bool areAllSeen_ = true;
};

/// Gives each other thread that is running a moment in which to reach a wait, where its frames can be read exactly.
void letOthersComeToRest();

/// Has another thread write to standard error, for one that does not share the program's descriptors.
void printThroughProgram(std::string_view text);

}  // namespace belay::runtime
