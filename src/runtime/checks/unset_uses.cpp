#include "runtime/checks/unset_uses.h"

#include "abi/entry_points.h"
#include "runtime/findings/report.h"
#include "runtime/findings/settings.h"
#include "runtime/records/shadow.h"
#include "runtime/unset/births.h"
#include "runtime/unset/settle.h"

namespace belay::runtime {
namespace {

constexpr std::string_view kUseNames[] = {"branch", "address", "argument", "result", "string", "output"};

Finding findingAt(const abi::Use& use, CallPoint caller) {
  const char* callee = use.callee.get();
  return {.kind = Kind::Uninitialized,
          .caller = caller,
          .callee = callee != nullptr ? callee : "",
          .argument = use.argument,
          .argumentText = use.argumentText.get(),
          .site = &use.site};
}

void reportUnset(Finding& finding, abi::UseKind kind, const UnsetSource& source) {
  finding.kind = Kind::Uninitialized;
  finding.reason = kUseNames[static_cast<unsigned>(kind)];
  finding.block = blockBorn(Birth{source.birth});
  finding.block.range = source.block;
  if (!source.bytes.empty()) {
    finding.address = source.bytes.start;
    finding.size = source.bytes.size();
  }
  report(finding);
  if ((options.disabled & abi::bitOf(Kind::Uninitialized)) == 0) self().unset.lastUse = finding.site;
}

/// At most about twice as much of the range as a comparison reads.
Range comparedPart(Range bytes, Address other) {
  for (std::uint64_t done = 0, piece = kSmallRange; done + piece < bytes.size(); done += piece, piece *= 2) {
    if (std::memcmp(at<void>(bytes.start + done), at<void>(other + done), piece) != 0) {
      return {bytes.start, bytes.start + done + piece};
    }
  }
  return bytes;
}

[[gnu::noinline, clang::preserve_most]] void checkFlaggedBytes(const abi::Use* use, Provenance provenance,
                                                               Address start, std::uint64_t size,
                                                               Address comparedWith) {
  checkBytesSet(findingAt(*use, BELAY_CALLER()), use->kind, provenance,
                {start, start + std::min(size, kLargestShadowed)}, comparedWith);
}

}  // namespace

void reportUnsetBytes(Finding finding, abi::UseKind kind, const Holder& holder, Range run) {
  const Birth birth = birthAt(holder, run.start);
  reportUnset(finding, kind, {static_cast<std::uint64_t>(birth), run, birth == holder.birth ? holder.range : Range{}});
}

void checkBytesSet(const Finding& finding, abi::UseKind kind, Provenance provenance, Range bytes,
                   Address comparedWith) {
  // A range that overruns has its own finding, except that a string does so for want of a terminator.
  const Range fault = self().lastFault;
  if (fault.start == bytes.start || (fault.start == comparedWith && comparedWith != 0)) return;
  if (comparedWith != 0 && bytes.size() > kPageSize) bytes = comparedPart(bytes, comparedWith);
  if (cleanPrefix(bytes.start, std::min(bytes.size(), kChunkSize)) == bytes.size()) return;
  const Holder holder = holderOf(provenance, bytes.start);
  const Range run = firstUnsetRun(holder, bytes, kind == abi::UseKind::Output);
  if (run.empty() ||
      (comparedWith != 0 && std::memcmp(at<void>(bytes.start), at<void>(comparedWith), run.start - bytes.start) != 0)) {
    return;
  }
  reportUnsetBytes(finding, kind, holder, run);
}

}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

void belay_useUnset(const Use* use, std::uint64_t value, std::uint32_t isUnset) {
  if (isUnset == 0 || (options.disabled & bitOf(Kind::Uninitialized)) != 0) return;
  Thread& thread = self();
  Finding finding = findingAt(*use, BELAY_CALLER());
  reportUnset(finding, use->kind, thread.unset.leaving);
  thread.unset.lastValue = value;
  if (value > kAddressMask) thread.lastFault = {value, value + 1};  // as a pointer it is bound to fault
}

void belay_useBytes(const Use* use, Provenance holder, Address start, std::uint64_t size, Address comparedWith) {
  if (size > kSmallRange || cleanPrefix(start, size) != size) [[clang::musttail]]
    return checkFlaggedBytes(use, holder, start, size, comparedWith);
}

}  // namespace belay::abi
