#include "runtime/threads/callers.h"

#include <unwind.h>

#include "runtime/threads/traces.h"

namespace belay::runtime {
namespace {

[[gnu::cold]] Code codeAt(Address pc) {
  const auto* function = static_cast<const std::uint32_t*>(_Unwind_FindEnclosingFunction(at<void>(pc)));
  if (function == nullptr || !isMapped(addressOf(function - 2)) || function[-1] != abi::kCheckedFunctionMark) {
    return Code::Plain;
  }
  return function[-2] == abi::kTracksUnsetMark ? Code::TracksUnset : Code::Checked;
}

}  // namespace

bool anyCodeTracksUnset;

Code codeOf(TraceId trace) {
  if (trace == TraceId::None) return Code::Plain;
  std::uint8_t& known = remarkOn(trace);
  if (loadRelaxed(known) == 0) {
    storeRelaxed(known, static_cast<std::uint8_t>(Code::Plain));  // a static program's unwinder may allocate
    storeRelaxed(known, static_cast<std::uint8_t>(codeAt(traceWith(trace).pcs[0])));
  }
  return Code{loadRelaxed(known)};
}

}  // namespace belay::runtime
