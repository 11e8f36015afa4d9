#include "runtime/unset/tracking.h"

#include <unwind.h>

#include "runtime/threads/traces.h"

namespace belay::runtime {
namespace {

enum Verdict : std::uint8_t { kNotAsked, kTracks, kPlain };

[[gnu::cold]] Verdict judge(Address pc) {
  const Address function = addressOf(_Unwind_FindEnclosingFunction(at<void>(pc)));
  const Address mark = function - 2 * sizeof abi::kTracksUnsetMark;
  return function != 0 && isMapped(mark) && *at<std::uint32_t>(mark) == abi::kTracksUnsetMark ? kTracks : kPlain;
}

}  // namespace

bool anyCodeTracksUnset;

bool tracksUnset(TraceId trace) {
  if (trace == TraceId::None) return false;
  std::uint8_t& verdict = remarkOn(trace);
  if (loadRelaxed(verdict) == kNotAsked) storeRelaxed(verdict, judge(traceWith(trace).pcs[0]));
  return loadRelaxed(verdict) == kTracks;
}

}  // namespace belay::runtime
