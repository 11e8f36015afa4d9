#include "runtime/threads/callers.h"

#include <dlfcn.h>

#include "runtime/threads/traces.h"

namespace belay::runtime {
namespace {

/// By the index in `.eh_frame_hdr`, since the unwinder may take a lock or allocate. Null if it is not known.
const std::uint32_t* functionAt(Address pc) {
  struct Entry {
    std::int32_t start, description;
  };
  struct Index {
    std::uint32_t format;
    std::int32_t frames;
    std::uint32_t count;
  };
  constexpr std::uint32_t kUsualFormat = 0x3b03'1b01;  // version 1, and then four-byte numbers throughout
  dl_find_object module{};
  if (_dl_find_object(at<void>(pc), &module) != 0 || module.dlfo_eh_frame == nullptr) return nullptr;
  const auto* index = static_cast<const Index*>(module.dlfo_eh_frame);
  if (index->format != kUsualFormat) return nullptr;
  const std::span entries(reinterpret_cast<const Entry*>(index + 1), index->count);
  const auto next =
      std::ranges::lower_bound(entries, static_cast<std::int64_t>(pc - addressOf(index)), {}, &Entry::start);
  return next != entries.begin() ? at<const std::uint32_t>(addressOf(index) + next[-1].start) : nullptr;
}

[[gnu::cold]] Code codeAt(Address pc) {
  const std::uint32_t* function = functionAt(pc);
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
  if (loadRelaxed(known) == 0) storeRelaxed(known, static_cast<std::uint8_t>(codeAt(traceWith(trace).pcs[0])));
  return Code{loadRelaxed(known)};
}

}  // namespace belay::runtime
