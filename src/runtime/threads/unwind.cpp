#include "runtime/threads/unwind.h"

#include <unwind.h>

#include <bit>

#include "runtime/platform/linkage.h"

namespace belay::runtime {
namespace {

constexpr int kFramePointerRegister = 6;  // in DWARF's numbering

[[gnu::tls_model("initial-exec")]] constinit thread_local void** recovery;

/// Calls `visit` with each frame from the innermost until it returns false, or until the unwinder crashes.
template <typename Visit>
[[gnu::noinline]] void forEachFrame(Visit visit) {
  void* jumpBuffer[5];
  void** const outer = recovery;
  if (__builtin_setjmp(jumpBuffer) == 0) {
    recovery = jumpBuffer;
    _Unwind_Backtrace(
        [](_Unwind_Context* frame, void* context) {
          const CallPoint point{_Unwind_GetIP(frame), _Unwind_GetCFA(frame),
                                _Unwind_GetGR(frame, kFramePointerRegister)};
          return (*static_cast<Visit*>(context))(point) ? _URC_NO_REASON : _URC_NORMAL_STOP;
        },
        &visit);
  }
  recovery = outer;
}

/// How to get from one return address to the next. It fills one word, so that threads share it without a lock.
struct Rule {
  enum Form : std::uint8_t { Unknown, Outermost, FramePointer, FixedSize };

  std::uint64_t key : 36;
  std::uint64_t form : 2;
  std::uint64_t frameWords : 22;
  std::uint64_t savedFp : 4;  // words below the caller's stack pointer; 0 if the register is left alone
};

constexpr unsigned kRuleSetBits = 11;
constexpr unsigned kRulesPerSet = 4;
std::uint64_t rules[1 << kRuleSetBits][kRulesPerSet];

Rule ruleBetween(CallPoint inner, CallPoint outer) {
  const std::uint64_t words = (outer.sp - inner.sp) / 8;
  if (outer.pc == 0 || words == 0 || words >= (1 << 22) || at<Address>(outer.sp)[-1] != outer.pc) {
    return {.key = 0, .form = Rule::Outermost, .frameWords = 0, .savedFp = 0};
  }
  Rule rule{.key = 0,
            .form = inner.fp + 16 == outer.sp ? Rule::FramePointer : Rule::FixedSize,
            .frameWords = words,
            .savedFp = 0};
  // A prologue pushes at most six registers, right below the return address.
  for (unsigned slot = 2; slot <= std::min<std::uint64_t>(words, 7) && rule.savedFp == 0; ++slot) {
    if (*at<Address>(outer.sp - 8UL * slot) == outer.fp) rule.savedFp = slot;
  }
  return rule;
}

[[gnu::cold]] Rule learnRule(CallPoint point) {
  Rule rule{.key = 0, .form = Rule::Outermost, .frameWords = 0, .savedFp = 0};
  std::optional<CallPoint> inner;
  int frames = 256;
  forEachFrame([&](CallPoint frame) {
    if (inner) {
      rule = ruleBetween(*inner, frame);
      return false;
    }
    if (frame.pc == point.pc) inner = frame;
    return --frames > 0;
  });
  return rule;
}

Rule ruleAt(CallPoint point) {
  const std::uint64_t key = (point.pc & abi::kAddressMask) >> kRuleSetBits;
  auto& set = rules[(point.pc ^ key) % (1 << kRuleSetBits)];
  unsigned way = 0;
  for (; way < kRulesPerSet; ++way) {
    const auto rule = std::bit_cast<Rule>(loadRelaxed(set[way]));
    if (rule.form == Rule::Unknown) break;
    if (rule.key == key) return rule;
  }
  Rule rule = learnRule(point);
  rule.key = key;
  storeRelaxed(set[way < kRulesPerSet ? way : __builtin_ia32_rdtsc() / 64 % kRulesPerSet],
               std::bit_cast<std::uint64_t>(rule));
  return rule;
}

}  // namespace

constinit Range checkedCode;

bool stepByRule(CallPoint& point, Address stackEnd) {
  if (point.pc < kPageSize) return false;
  // A static program allocates before its unwinder works, and its unwinder allocates.
  if (kLinkedStatically) return stepByFramePointer(point, stackEnd);
  const Rule rule = ruleAt(point);
  if (rule.form == Rule::FramePointer) return stepByFramePointer(point, stackEnd);
  const Address sp = point.sp + 8UL * rule.frameWords;
  if (rule.form != Rule::FixedSize || sp > stackEnd) return false;
  point = {at<Address>(sp)[-1], sp, rule.savedFp != 0 ? *at<Address>(sp - 8UL * rule.savedFp) : point.fp};
  return true;
}

Address foreignStackEnd(Address sp) {
  if (kHeapSpace.contains(sp)) {
    if (const Record record = heapRecordAt(sp); isLive(record) && record.admits(sp, 0)) return record.end();
  }
  return roundUp(sp, kPageSize);
}

std::span<Address> unwindExactly(Address pc, std::span<Address> pcs) {
  pcs[0] = pc;
  std::size_t count = 0;
  forEachFrame([&](CallPoint frame) {
    if (frame.pc != 0 && (count > 0 || frame.pc == pc)) pcs[count++] = frame.pc;
    return count < pcs.size();
  });
  return pcs.first(std::max<std::size_t>(count, 1));
}

void abandonUnwinding() {
  if (recovery != nullptr) __builtin_longjmp(recovery, 1);
}

}  // namespace belay::runtime
