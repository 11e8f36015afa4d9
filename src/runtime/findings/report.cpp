#include "runtime/findings/report.h"

#include <sys/ioctl.h>

#include <cerrno>
#include <cstdlib>
#include <utility>

#include "runtime/findings/fuzzing.h"
#include "runtime/findings/record_writer.h"
#include "runtime/findings/settings.h"
#include "runtime/findings/tally.h"
#include "runtime/findings/troubled_blocks.h"
#include "runtime/platform/linkage.h"
#include "runtime/platform/tool.h"
#include "runtime/results/heap_profile.h"
#include "runtime/results/log.h"
#include "runtime/threads/traces.h"

/// A place for a debugger to stop, with no lock held.
extern "C" BELAY_EXPORT [[gnu::noinline]] void belay_on_finding() { __asm__ volatile(""); }

namespace belay::runtime {
namespace {

constexpr unsigned kKeyDepth = 12;
constexpr unsigned kReportDepth = 48;
constexpr std::uint64_t kBufferSize = 2 * MiB;

struct Tally {
  FaultIndex byKey;  // the ways in which they were reached
  FaultIndex byFingerprint;
  Fault* latest;
  std::uint64_t printed[abi::kKinds.size()];
  std::uint64_t total;
  std::uint64_t summarised;
  std::atomic<std::uint64_t> repeats;
  long process;
  char record[kBufferSize];
  char rendered[kBufferSize];
};

std::atomic<Tally*> tally;
std::atomic<abi::KindSet> disabledWithoutSite;
std::atomic<const Thread*> reportingThread;

bool isDisabled(const Finding& finding) {
  const abi::KindSet built =
      finding.site != nullptr ? finding.site->scope.get()->disabledKinds : disabledWithoutSite.load();
  return ((options.disabled | built) & abi::bitOf(finding.kind)) != 0;
}

/// An unset index or a missing terminator is the fault, and not the overrun that comes of it.
bool followsFromUnsetValue(const Finding& finding) {
  const abi::Site* use = usersSite(self().unset.lastUse);
  const abi::Site* site = usersSite(finding.site);
  return finding.kind != Kind::Uninitialized && finding.kind != Kind::Leak && use != nullptr && site != nullptr &&
         site->line == use->line && site->scope.get()->file.get() == use->scope.get()->file.get();
}

/// Equal keys mean the same fault. Different keys may yet turn out to stand on the same line.
std::uint64_t keyOfPlace(const Finding& finding) {
  const auto kind = static_cast<std::uint64_t>(finding.kind);
  if (finding.kind == Kind::Uninitialized && finding.block.exists() && finding.site != nullptr &&
      finding.site->text.get() != nullptr) {
    // One value that was never set is one fault, on however many of a function's lines it is used.
    std::uint64_t hash = hashStep(hashStep(addressOf(finding.block.variable), finding.block.origin.trace),
                                  addressOf(finding.site->scope.get()->function.get()));
    for (const char letter :
         std::string_view(finding.argumentText != nullptr ? finding.argumentText : finding.site->text.get())) {
      hash = hashStep(hash, letter);
    }
    return hashFinish(hash);
  }
  if (usersSite(finding.site) != nullptr)
    return hashFinish(hashStep(hashStep(kind, addressOf(finding.site)), addressOf(finding.related)));
  if (finding.trace) {
    return hashFinish(hashStep(hashStep(kind, addressOf(finding.site)), static_cast<std::uint32_t>(*finding.trace)));
  }
  return hashStack(self(), finding.caller, finding.atInstruction ? 1 : kKeyDepth, kind);
}

/// A suppression may name callers, and must not hide what others bring about.
std::uint64_t keyOf(const Finding& finding) {
  const std::uint64_t key = keyOfPlace(finding);
  if (suppressing != abi::Suppressing::ByCallers) return key;
  if (finding.kind == Kind::Leak || finding.trace) return hashFinish(hashStep(key, finding.block.origin.trace));
  return hashStack(self(), finding.caller, finding.atInstruction ? 1 : kReportDepth, key);
}

std::uint64_t plainFingerprint(const Finding& finding) {
  const abi::Site* site = usersSite(finding.site);
  if (site == nullptr) return keyOfPlace(finding);
  const std::uint64_t file =
      hashStep(static_cast<std::uint64_t>(finding.kind), addressOf(site->scope.get()->file.get()));
  return hashFinish(hashStep(hashStep(file, site->line), addressOf(finding.related)));
}

bool wantsColour() {
  char settings[64];
  const char* refusal = secure_getenv("NO_COLOR");
  if (refusal != nullptr && *refusal != 0) return false;
  if (errorRoute == nullptr) return systemCall(SYS_ioctl, 2, TCGETS, settings) == 0;
  const long length = systemCall(SYS_readlink, "/proc/self/fd/2", settings, sizeof settings);
  const std::string_view target(settings, std::max(length, 0L));
  return target.starts_with("/dev/pts/") || target.starts_with("/dev/tty");
}

struct Rendered {
  std::uint64_t fingerprint;
  bool isSuppressed;
  std::string_view tag, entry;  ///< For the log.
  std::string_view text;
};

Rendered render(Tally& state, const Finding& finding) {
  static Address pcs[kReportDepth];
  const std::span<const Address> stack =
      finding.trace ? traceWith(*finding.trace).pcs : unwindExactly(finding.caller.pc, pcs);
  Text record(state.record);
  writeRecord(record, finding, stack);
  const char* config = suppressionsFile();
  std::optional<ToolResult> result =
      runTool({"internal-render", wantsColour() ? "--color" : nullptr, keepsResults() ? "--entry" : nullptr, config},
              record.view(), state.rendered);
  if (result && result->status == 0) {
    std::string_view verdict = abi::takeField(result->output, "\n");
    const std::string_view entry = keepsResults() ? abi::takeField(result->output, "\n") : "";
    return {takeNumber(verdict, 16), !verdict.empty(), "finding", entry, result->output};
  }
  Text plain(state.rendered);
  writePlainReport(plain, finding, stack);
  return {plainFingerprint(finding), false, "record", record.view(), plain.view()};
}

void logCount(const Fault& fault) {
  char buffer[48];
  addToLog("count", (Text(buffer) << fault.number << ' ' << fault.count.load()).view());
}

/// A process that is killed has logged at least half of each count.
void countRepeats(Tally& state, Fault& fault, std::uint64_t times) {
  if (!fault.isSuppressed) state.repeats += times;
  const std::uint64_t before = fault.count.fetch_add(times);
  if (std::bit_width(before) != std::bit_width(before + times)) logCount(fault);
}

void printSummary(Tally& state) {
  if (state.summarised == state.total) return;
  state.summarised = state.total;
  Text summary(state.rendered);
  summary << "belay: " << state.total << (state.total == 1 ? " finding" : " findings");
  std::string_view separator = ": ";
  for (const abi::KindInfo& kind : abi::kKinds) {
    const std::uint64_t count = state.printed[static_cast<unsigned>(kind.kind)];
    if (count != 0) summary << std::exchange(separator, ", ") << count << ' ' << kind.name;
  }
  if (const std::uint64_t repeats = state.repeats.load()) {
    summary << "; seen " << state.total + repeats << " times in all";
  }
  printError((summary << '\n').view());
}

/// Returns whether it has printed a fault.
bool reportNew(const Finding& finding, std::uint64_t key) {
  if (tally.load() == nullptr) {
    tally = allocateInternal<Tally>();
    tally.load()->process = systemCall(SYS_getpid);
  }
  Tally& state = *tally.load();
  if (finding.isNote) {
    printError(render(state, finding).text);
    return false;
  }
  const std::uint64_t more = finding.loss != nullptr ? finding.loss->repeats : 0;
  Fault* fault = state.byKey.find(key);
  Rendered rendered{};
  if (fault == nullptr) {
    rendered = render(state, finding);
    fault = state.byFingerprint.find(rendered.fingerprint);
    if (fault != nullptr) state.byKey.add(key, *fault);
  }
  if (fault != nullptr) {
    countRepeats(state, *fault, 1 + more);
    return false;
  }
  state.latest = fault = new (allocateInternal<Fault>())
      Fault{state.latest != nullptr ? state.latest->number + 1 : 0, rendered.isSuppressed, state.latest, 1};
  char tag[32];
  addToLog((Text(tag) << rendered.tag << ' ' << fault->number).view(), rendered.entry);
  state.byKey.add(key, *fault);
  state.byFingerprint.add(rendered.fingerprint, *fault);
  countRepeats(state, *fault, more);
  if (rendered.isSuppressed) return false;
  printError(rendered.text);
  ++state.printed[static_cast<unsigned>(finding.kind)];
  ++state.total;
  return true;
}

bool reportInTurn(const Finding& finding, std::uint64_t key) {
  const SignalsBlocked blocked;
  const Locked locked(reportLock);
  reportingThread = &self();
  const bool isNew = reportNew(finding, key);
  reportingThread = nullptr;
  return isNew;
}

void closeBooks(Tally& state) {
  for (const Fault* fault = state.latest; fault != nullptr; fault = fault->earlier) {
    if (!std::has_single_bit(fault->count.load())) logCount(*fault);
  }
  printSummary(state);
}

[[noreturn]] void halt() {
  const SignalsBlocked blocked;
  reportLock.lock();
  finishHeapProfile();
  closeBooks(*tally.load());
  if (fuzzer.saveInput != nullptr) fuzzer.saveInput();
  exitNow(static_cast<int>(options.exitCode));
}

}  // namespace

constinit Lock reportLock;

void report(const Finding& finding) {
  if (!finding.isNote && (isDisabled(finding) || followsFromUnsetValue(finding))) return;
  noteTrouble(finding);
  const std::uint64_t key = keyOf(finding);
  Tally* state = tally.load();
  if (Fault* known =
          state != nullptr && !finding.isNote && finding.loss == nullptr ? state->byKey.find(key) : nullptr) {
    countRepeats(*state, *known, 1);
    return;
  }
  const int savedErrno = errno;
  if (reportInTurn(finding, key)) {
    belay_on_finding();
    // libFuzzer has let go of the input when it asks for a search, and stops by itself if that finds a leak.
    if (options.halt != 0 && !fuzzer.isAskingForLeaks) halt();
  }
  errno = savedErrno;
}

void disableWithoutSite(abi::KindSet kinds) { disabledWithoutSite |= kinds; }

bool isTurnedOff(Kind kind, bool canHaveSite) {
  return ((options.disabled | (canHaveSite ? 0 : disabledWithoutSite.load())) & abi::bitOf(kind)) != 0;
}

int conclude(int status) {
  Tally* state = tally.load();
  if (state != nullptr ? state->process != systemCall(SYS_getpid) : !keepsResults())
    return status;  // a vfork child shares the tally
  const SignalsBlocked blocked;
  const Locked locked(reportLock);
  finishHeapProfile();
  if (state == nullptr) return status;
  closeBooks(*state);
  return status % 256 == 0 && state->total != 0 ? static_cast<int>(options.exitCode) : status;
}

bool isReporting() { return currentThread != nullptr && reportingThread.load() == currentThread; }

void forgetFindings() { tally = nullptr; }

}  // namespace belay::runtime
