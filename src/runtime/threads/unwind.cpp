#include "runtime/threads/unwind.h"

#include <unwind.h>

#include <bit>
#include <utility>

#include "runtime/platform/linkage.h"

namespace belay::runtime {
namespace {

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
          return (*static_cast<Visit*>(context))(point, frame) ? _URC_NO_REASON : _URC_NORMAL_STOP;
        },
        &visit);
  }
  recovery = outer;
}

constexpr int kStartUpFrames = 2;  // below the one that calls `main`
constexpr unsigned kRuleSetBits = 11;
constexpr unsigned kRulesPerSet = 4;
std::uint64_t rules[1 << kRuleSetBits][kRulesPerSet];

Rule ruleBetween(CallPoint inner, CallPoint outer) {
  const std::uint64_t words = (outer.sp - inner.sp) / 8;
  if (outer.pc == 0 || words == 0 || words >= (1 << 22) || at<Address>(outer.sp)[-1] != outer.pc) {
    return {.form = Rule::Outermost};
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

[[gnu::cold, gnu::noinline]] Rule learnRule(Address pc) {
  Rule rule{.form = Rule::Outermost};
  std::optional<CallPoint> inner;
  int framesLeft = 256;
  int callers = 0;
  forEachFrame([&](CallPoint frame, _Unwind_Context* /*context*/) {
    if (inner && callers == 0) rule = ruleBetween(*inner, frame);
    if (inner && frame.pc != 0) ++callers;
    if (!inner && frame.pc == pc) inner = frame;
    return --framesLeft > 0 && callers <= kStartUpFrames;
  });
  // The frames that start a program or a thread say nothing, and every shallow stack would have to walk them.
  if (callers <= kStartUpFrames) rule.form = Rule::Outermost;
  return rule;
}

}  // namespace

constinit Range checkedCode;

Rule ruleAt(Address pc) {
  if (pc < kPageSize) return {.form = Rule::Outermost};
  // A static program allocates before its unwinder works, and its unwinder allocates.
  if (kLinkedStatically) return {.form = Rule::FramePointer};
  const std::uint64_t key = (pc & abi::kAddressMask) >> kRuleSetBits;
  auto& set = rules[(pc ^ key) % (1 << kRuleSetBits)];
  unsigned way = 0;
  for (; way < kRulesPerSet; ++way) {
    const auto rule = std::bit_cast<Rule>(loadRelaxed(set[way]));
    if (rule.form == Rule::Unknown) break;
    if (rule.key == key) return rule;
  }
  Rule rule = learnRule(pc);
  rule.key = key;
  storeRelaxed(set[way < kRulesPerSet ? way : __builtin_ia32_rdtsc() / 64 % kRulesPerSet],
               std::bit_cast<std::uint64_t>(rule));
  return rule;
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
  forEachFrame([&](CallPoint frame, _Unwind_Context* /*context*/) {
    if (frame.pc != 0 && (count > 0 || frame.pc == pc)) pcs[count++] = frame.pc;
    return count < pcs.size();
  });
  return pcs.first(std::max<std::size_t>(count, 1));
}

Address findCallTo(Address function, std::span<Address, 6> registers) {
  constexpr int kKept[] = {3, kFramePointerRegister, 12, 13, 14, 15};
  Address sp = 0;
  bool isNext = false;
  forEachFrame([&](CallPoint frame, _Unwind_Context* context) {
    if (!std::exchange(isNext, _Unwind_GetRegionStart(context) == function)) return true;
    sp = frame.sp;
    std::ranges::transform(kKept, registers.begin(), [context](int number) { return _Unwind_GetGR(context, number); });
    return false;
  });
  return sp;
}

void abandonUnwinding() {
  if (recovery != nullptr) __builtin_longjmp(recovery, 1);
}

}  // namespace belay::runtime
