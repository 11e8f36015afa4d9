// Call stacks: a quick walk for every allocation and release, and an exact one for findings.
#pragma once

#include <span>

#include "runtime/threads/thread.h"

namespace belay::runtime {

[[gnu::weak, gnu::visibility("hidden")]] extern const char stubsBegin[] __asm__("__start_belay_stubs");
[[gnu::weak, gnu::visibility("hidden")]] extern const char stubsEnd[] __asm__("__stop_belay_stubs");

/// A place in a function that is waiting for a call to return.
struct CallPoint {
  Address pc;  ///< The return address.
  Address sp;
  Address fp;

  /// Where the function that has this frame pointer returns to.
  static CallPoint above(Address frame) { return {at<Address>(frame)[1], frame + 16, at<Address>(frame)[0]}; }

  /// The same, but a guard stands in for its stub; see abi/stubs.h.
  static CallPoint callerOf(Address frame) {
    CallPoint point = above(frame);
    if (Range{addressOf(stubsBegin), addressOf(stubsEnd)}.contains(point.pc)) {
      const Address inColdPath = *at<Address>(point.sp);
      std::int32_t distance = 0;
      __builtin_memcpy(&distance, at<void>(inColdPath + 1), sizeof distance);
      point.pc = inColdPath + 1 + sizeof distance + distance;
    }
    return point;
  }
};

/// The call to the function that this is written in.
#define BELAY_CALLER() ::belay::runtime::CallPoint::callerOf(BELAY_FRAME())

inline constexpr int kFramePointerRegister = 6;  // in DWARF's numbering

/// Code that is known to keep frame pointers.
extern Range checkedCode;

/// How to get from one return address to the next. It fills one word, so that threads share it without a lock.
struct Rule {
  enum Form : std::uint8_t { Unknown, Outermost, FramePointer, FixedSize };

  std::uint64_t key : 36 = 0;
  std::uint64_t form : 2 = Unknown;
  std::uint64_t frameWords : 22 = 0;
  std::uint64_t savedFp : 4 = 0;  // words below the caller's stack pointer; 0 if the register is left alone
};

/// For a function that may keep no frame pointer. It is learnt once from the unwind table, so `pc` must be on the
/// stack.
Rule ruleAt(Address pc);

/// How far the stack that `sp` is in can safely be read, where it is not the thread's own.
Address foreignStackEnd(Address sp);

[[gnu::always_inline]] inline bool stepByFramePointer(CallPoint& point, Address stackEnd) {
  if (point.fp < point.sp || point.fp > stackEnd - 16) return false;
  point = CallPoint::above(point.fp);
  return true;
}

[[gnu::always_inline]] inline bool stepByRule(CallPoint& point, Address stackEnd) {
  const Rule rule = ruleAt(point.pc);
  if (rule.form == Rule::FramePointer) return stepByFramePointer(point, stackEnd);
  const Address sp = point.sp + 8UL * rule.frameWords;
  if (rule.form != Rule::FixedSize || sp > stackEnd) return false;
  point = {at<Address>(sp)[-1], sp, rule.savedFp != 0 ? *at<Address>(sp - 8UL * rule.savedFp) : point.fp};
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

    } else if (!stepByRule(point, stackEnd)) {
      return;
    }
  }
}

/// Fills `pcs` from the unwind tables, starting with the frame that is at `pc`, and returns the part that it filled.
std::span<Address> unwindExactly(Address pc, std::span<Address> pcs);

/// The stack pointer of the innermost call to `function`, with the registers that its caller keeps across it; or 0.
Address findCallTo(Address function, std::span<Address, 6> registers);

/// For the handler of a fault: if a smashed stack made this thread's unwinder crash, ends that walk and never returns.
void abandonUnwinding();

}  // namespace belay::runtime
