// Where checked code asks about a modelled call, for all effects but formats.
#include <cstring>

#include "abi/entry_points.h"
#include "runtime/checks/access.h"
#include "runtime/checks/deed.h"
#include "runtime/checks/heap_calls.h"
#include "runtime/checks/short_strings.h"
#include "runtime/checks/unset_uses.h"
#include "runtime/findings/report.h"
#include "runtime/platform/text.h"

#include "runtime/blocks/storage.h"

namespace belay::runtime {
namespace {

[[gnu::cold]] bool checkHandle(const Deed& deed) {
  std::optional<Finding> finding = judgeAccess(deed.buffer.provenance, deed.buffer.value, 1, deed.caller());
  // A handle may be an empty block, or the end of one.
  if (!finding || deed.buffer.isAbsent() || finding->kind == Kind::OutOfBounds) return true;
  char buffer[256];
  Text message(buffer);
  finding->size.reset();
  deed.blame(*finding, deed.buffer);
  if (finding->kind == Kind::UseAfterFree) {
    const bool closes = deed.action == Action::Close;
    if (closes) finding->kind = Kind::DoubleFree;
    message << '`' << finding->callee << (closes ? "` closes " : "` uses ");
    finding->argumentText != nullptr ? message << '`' << finding->argumentText << '`' : message << "a handle";
    finding->message = (message << (closes ? " a second time" : " after it was closed")).view();
  }
  reportAccess(*finding);
  return false;
}

[[gnu::noinline]] bool checkOtherCall(const Deed& deed) {
  if (deed.action >= Action::Destroy) {
    return mayDestroy(deed.buffer.value, deed.buffer.provenance, deed.action == Action::DestroyArray, *deed.site,
                      deed.caller());
  }
  if (deed.action >= Action::Use) return checkHandle(deed);
  if (!deed.buffer.isAbsent()) checkListCall(deed);
  return true;
}

}  // namespace
}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

std::uint32_t belay_libraryCall(const Call* call, Address buffer, Address other, std::uint64_t count,
                                std::uint64_t value, Provenance ofBuffer, Provenance ofOther) {
  const auto isFine = [&](const Argument& argument, Address start, Provenance provenance) {
    const auto number = static_cast<std::uint64_t>(provenance);
    return (number & kStray) == 0 && argument.memberSize == 0 &&
           stopsSoon(start, Record(number), 0, count, checksUnset(call->site));
  };
  const bool onlyReadsStrings = call->unit == 1 && endsAtTerminators(call->action) && !loadRelaxed(anyPoison);
  if (onlyReadsStrings && isFine(call->buffer, buffer, ofBuffer) &&
      (call->other.number == 0 || isFine(call->other, other, ofOther))) {
    return 1;
  }
  Deed deed{&call->site, call->action, call->unit,   {&call->buffer, buffer, ofBuffer}, {&call->other, other, ofOther},
            count,       value,        BELAY_FRAME()};
  const bool proceeds = call->action < Action::SendParts ? checkStringCall(deed) : checkOtherCall(deed);
  return proceeds ? 1 : 0;
}

void belay_outOfRange(const Remark* remark, std::int64_t value, std::int64_t low, std::int64_t high) {
  char buffer[512];
  Text message(buffer);
  const char* callee = remark->texts[0].get();
  const char* argument = remark->texts[1].get();
  callee != nullptr ? message << '`' << callee << '`' : message << "a test of a character's class";
  message << " takes numbers from " << low << " to " << high << ", but ";
  argument != nullptr ? message << '`' << argument << "` is " : message << "is given ";
  report({.kind = Kind::BadArgument,
          .caller = BELAY_CALLER(),
          .site = &remark->site,
          .message = (message << value).view()});
}

void belay_failedCall(const Remark* remark, std::int64_t result, std::uint32_t setsErrno) {
  char buffer[512];
  Text message(buffer);
  message << '`' << remark->texts[0].get() << "` failed";
  // The calls that return an error number return nothing else that is positive.
  const bool returnsError = result > 0 && std::string_view(remark->texts[0].get()).starts_with("p");
  const char* cause = setsErrno != 0 ? strerrordesc_np(returnsError ? static_cast<int>(result) : errno) : nullptr;
  if (cause != nullptr && (returnsError || errno != 0)) message << " (" << cause << ')';
  message << ", and its result is ignored";
  report({.kind = Kind::FailedCall, .caller = BELAY_CALLER(), .site = &remark->site, .message = message.view()});
}

}  // namespace belay::abi
