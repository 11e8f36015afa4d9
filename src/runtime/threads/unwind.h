// Call stacks: a quick walk for every allocation and release, and an exact one for findings.
#pragma once

#include <span>

#include "runtime/threads/thread.h"

namespace belay::runtime {

/// A place in a function that is waiting for a call to return.
struct CallPoint {
  Address pc;  ///< The return address.
  Address sp;
  Address fp;

  /// The caller of the function that has this frame pointer.
  static CallPoint callerOf(Address frame) { return {at<Address>(frame)[1], frame + 16, at<Address>(frame)[0]}; }
};

/// The call to the function that this is written in.
#define BELAY_CALLER() ::belay::runtime::CallPoint::callerOf(BELAY_FRAME())

/// Code that is known to keep frame pointers.
extern Range checkedCode;

/// Steps out of a function that may keep no frame pointer, by a rule that is learnt once from its unwind table.
bool stepByRule(CallPoint& point, Address stackEnd);

/// How far the stack that `sp` is in can safely be read, where it is not the thread's own.
Address foreignStackEnd(Address sp);

[[gnu::always_inline]] inline bool stepByFramePointer(CallPoint& point, Address stackEnd) {
  if (point.fp < point.sp || point.fp > stackEnd - 16) return false;
  point = CallPoint::callerOf(point.fp);
  return true;
}

/// Calls `visit` with up to `depth` return addresses, from `point` outwards. Reads only stack memory.
template <typename Visit>
[[gnu::always_inline]] inline void walkStack(const Thread& thread, CallPoint point, unsigned depth, Visit visit) {
  const Address stackEnd = thread.stack.contains(point.sp) ? thread.stack.end : foreignStackEnd(point.sp);
  const Range checked = checkedCode;
  for (;;) {
    visit(point.pc);
    if (--depth == 0) return;
    if (checked.contains(point.pc)) [[likely]] {
      if (!stepByFramePointer(point, stackEnd)) return;
    } else {
      CallPoint stepped = point;  // a copy, so that `point` can stay in registers
      if (!stepByRule(stepped, stackEnd)) return;
      point = stepped;
    }
  }
}

/// Fills `pcs` from the unwind tables, starting with the frame that is at `pc`, and returns the part that it filled.
std::span<Address> unwindExactly(Address pc, std::span<Address> pcs);

/// For the handler of a fault: if a smashed stack made this thread's unwinder crash, ends that walk and never returns.
void abandonUnwinding();

}  // namespace belay::runtime
