#include "runtime/checks/unset_uses.h"

#include "abi/entry_points.h"
#include "runtime/findings/report.h"
#include "runtime/findings/settings.h"
#include "runtime/records/shadow.h"
#include "runtime/unset/births.h"
#include "runtime/unset/carry.h"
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

bool isSpoilt(const abi::Use& use, std::uint64_t value, std::uint64_t bits, std::uint64_t wanted) {
  return (bits & wanted) != 0 && (!use.isSettledByOneBit || (value & wanted & ~bits) == 0);
}

[[gnu::noinline]] void reportValue(const abi::Use& use, std::uint64_t value, const UnsetSource& source,
                                   CallPoint caller) {
  if ((options.disabled & abi::bitOf(Kind::Uninitialized)) != 0) return;
  Finding finding = findingAt(use, caller);
  reportUnset(finding, use.kind, source);
  Thread& thread = self();
  thread.unset.lastValue = value;
  if (value > abi::kAddressMask) thread.lastFault = {value, value + 1};  // as a pointer it is bound to fault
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

[[gnu::noinline, clang::preserve_all]] void checkFlaggedBytes(const abi::Use* use, Provenance provenance, Address start,
                                                              std::uint64_t size, Address comparedWith) {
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

void belay_useLoaded(const Use* use, Provenance holder, Address start, std::uint32_t size, std::uint32_t flags,
                     std::uint64_t wanted) {
  UnsetSource source;
  const std::uint64_t bits = loadState(holder, {start, start + size}, flags, source);
  if (bits == 0) return;
  std::uint64_t value = 0;
  std::memcpy(&value, at<void>(start), size);
  if (isSpoilt(*use, value, bits, wanted)) reportValue(*use, value, source, BELAY_CALLER());
}

void belay_useValue(const Use* use, std::uint64_t value, std::uint64_t bits, std::uint64_t wanted, std::uint32_t tags,
                    const Variable* variable) {
  if (!isSpoilt(*use, value, bits, wanted)) return;
  reportValue(*use, value, sourceOf(tags, variable, BELAY_CALLER().fp), BELAY_CALLER());
}

void belay_usePointer(const Use* use, Address value, std::uint32_t tags, const Variable* variable) {
  if (!isSpoilt(*use, value, unsetBitsOfPointer(value), UINT64_MAX)) return;
  reportValue(*use, value, sourceOf(tags, variable, BELAY_CALLER().fp), BELAY_CALLER());
}

void belay_useBytes(const Use* use, Provenance holder, Address start, std::uint64_t size, Address comparedWith) {
  if (size > kSmallRange || cleanPrefix(start, size) != size) [[clang::musttail]]
    return checkFlaggedBytes(use, holder, start, size, comparedWith);
}

}  // namespace belay::abi
