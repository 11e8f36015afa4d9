#include "runtime/leaks/search.h"

#include <sys/syscall.h>

#include <cerrno>

#include "runtime/findings/report.h"
#include "runtime/findings/settings.h"
#include "runtime/leaks/structures.h"
#include "runtime/scan/pause.h"
#include "runtime/threads/callers.h"
#include "runtime/threads/traces.h"

namespace belay::runtime {
namespace {

constexpr int kCloseLooks = 8;
constexpr timespec kLockPatience{2, 0};
constexpr std::uint64_t kAncient = abi::kClockTick << 30;

bool isOver;
TraceId firstOwnTrace{1};
std::atomic<std::uint64_t> lostCount;

bool isExcused(Record record, Occasion occasion) {
  if (hasRemark(record, kIgnored | kRootRegion) || isInherited(record)) return true;
  if (occasion == Occasion::Ending) return false;
  // A library may keep its own blocks in any form.
  const bool isLibrarys = record[Lane::Stamp] == 0 && codeOf(Origin::of(record).traceId()) == Code::Plain;
  return hasRemark(record, kHidden | std::uint64_t{kHasStrays}) || isLibrarys;
}

/// One reading of memory, with the threads held.
class Look {
 public:
  Look(Occasion occasion, Pause pause, OwnRoots own) : occasion_(occasion), own_(own), paused_(pause, reachOffsets) {}
  ~Look() { clearMarks(); }
  Look(const Look&) = delete;
  Look& operator=(const Look&) = delete;

  /// Returns the blocks that it misses.
  std::span<Record> glance() {
    for (const Address word : own_.registers) findPointer(word, reachOffsets);
    const bool sawAll = reader_.readRoots(own_.stackPointer);
    followPointers(reader_);
    if (!sawAll) return {};
    const std::uint64_t now = latestClock();
    auto* missed = table<Record>(Table::Lost);
    std::uint64_t count = 0;
    forEachLiveBlock([&](Record record) {
      if (!isReached(record)) {
        if (!hasRemark(record, kReported)) missed[count++] = record;
        return;
      }
      dropRemark(record, kSuspect);
      // Before the clock comes round again.
      std::uint64_t& stamp = record[Lane::Stamp];
      if (now >= kAncient && stamp >= abi::kClockTick && now - stamp + abi::kClockTick >= kAncient) {
        stamp %= abi::kClockTick;
      }
    });
    for (const Record record : std::span(missed, count)) {
      if (isExcused(record, occasion_)) reach(record);
    }
    followPointers(reader_);
    return stillMissed({missed, count});
  }

  /// Returns whether it could be sure.
  bool lookClosely() {
    std::span<Record> missed = glance();
    if (missed.empty()) return true;
    reader_.retarget(MemoryReader::Search::Odd, reachOffsets);
    reader_.readRoots(own_.stackPointer);
    forEachLiveBlock([this](Record record) {
      if (isReached(record)) reader_.readHeap(contentsOf(record));
    });
    followPointers(reader_, kHidden);  // so that a glance is enough from now on
    missed = stillMissed(missed);
    if (!paused_.wereStill()) return false;
    gatherStructures(missed, reader_, occasion_ == Occasion::Watching);
    return true;
  }

 private:
  static std::span<Record> stillMissed(std::span<Record> missed) {
    return {missed.begin(), std::ranges::remove_if(missed, isReached).begin()};
  }

  Occasion occasion_;
  OwnRoots own_;
  OthersPaused paused_;
  MemoryReader reader_{MemoryReader::Search::Live, reachOffsets};
};

[[gnu::noinline]] bool search(Occasion occasion, OwnRoots own) {
  forgetEndedThreads();
  bool hasSuspects = false;
  bool hasNewSuspects = false;
  {
    Look look(occasion, Pause::Running, own);
    const std::span<Record> missed = look.glance();
    hasSuspects = !missed.empty();
    const auto isSuspect = [](Record record) { return hasRemark(record, kSuspect); };
    hasNewSuspects = !std::ranges::all_of(missed, isSuspect);
    if (occasion == Occasion::Watching && std::ranges::none_of(missed, isSuspect)) {
      for (const Record record : missed) addRemark(record, kSuspect);
      return hasSuspects;
    }
  }
  for (int looks = 0; hasSuspects && looks < kCloseLooks; ++looks) {
    hasSuspects = !Look(occasion, Pause::All, own).lookClosely();
  }
  if (occasion == Occasion::Ending && options.listReachable != 0) gatherReachable();
  return hasSuspects || hasNewSuspects;
}

}  // namespace

constinit Lock searchLock;

bool searchForLeaks(Occasion occasion, OwnRoots own) {
  if (isTurnedOff(Kind::Leak, anyCodeTracksLosses) || nextTrace() == firstOwnTrace || isReporting()) return false;
  const SignalsBlocked blocked;
  const int savedErrno = errno;
  const Locked searching(searchLock);
  if (std::exchange(isOver, isOver || occasion == Occasion::Ending)) return false;
  if (occasion == Occasion::Ending) letOthersComeToRest();
  bool hasSuspects = false;
  // A signal handler may end the program while its own thread has the lock.
  if (heapLock.lockWithin(kLockPatience)) {
    hasSuspects = search(occasion, own);
    heapLock.unlock();
  }
  lostCount += reportGathered();
  wipeDeadStack();
  errno = savedErrno;
  return hasSuspects;
}

void clearStampsOfHeld(std::span<const Record> blocks) {
  const SignalsBlocked blocked;
  const int savedErrno = errno;
  if (!heapLock.lockWithin({})) return;
  {
    Look look(Occasion::Asked, Pause::Running, {self().stack.end - sizeof(Address), {}});
    look.glance();
    for (const Record record : blocks) {
      if (isLive(record) && isReached(record)) record[Lane::Stamp] = 0;
    }
  }
  heapLock.unlock();
  wipeDeadStack();
  errno = savedErrno;
}

std::uint64_t takeLostCount() { return lostCount.exchange(0); }

void disinheritBlocks() {
  firstOwnTrace = startNewTraces();
  lostCount = 0;
  isOver = false;
}

bool isInherited(Record record) { return Origin::of(record).traceId() < firstOwnTrace; }

std::uint64_t latestClock() {
  std::uint64_t latest = threadWords.clock;
  const auto forEachClock = [](auto visit) {
    for (const Thread* thread = firstThread(); thread != nullptr; thread = thread->next) {
      if (thread->id.load() != 0 && !loadRelaxed(thread->exiting) && thread->words != nullptr) {
        visit(thread->words->clock);
      }
    }
  };
  forEachClock(
      [&latest](std::uint64_t clock) { latest = static_cast<std::int64_t>(clock - latest) > 0 ? clock : latest; });
  // Stamps from different threads can then be compared, if a search has come between them.
  forEachClock([latest](std::uint64_t& clock) { storeRelaxed(clock, latest); });
  return threadWords.clock = latest;
}

}  // namespace belay::runtime
