// Keeps a stamp from being blamed for a loss in plain code.
//
// A stamp says that a pointer was destroyed, not that it was the last. So when a block that plain code has been given
// gets a stamp, and plain code is about to run again, a search settles whether the block is still held. That
// takes time, so only a program's first few such blocks get it; the report on any other says that it may be wrong.
#include "runtime/leaks/plain_calls.h"

#include "runtime/leaks/search.h"
#include "runtime/leaks/stamps.h"

namespace belay::runtime {
namespace {

constexpr std::uint64_t kReach = 64;
constexpr std::uint64_t kTimeForSearches = 4'000'000;  // nanoseconds
constexpr std::uint64_t kSmallHeap = 4 * MiB;

std::atomic<std::uint64_t> timeSpent;

bool hasTime() {
  return timeSpent.load(std::memory_order_relaxed) < kTimeForSearches &&
         mainArena().top - mainArena().space.start < kSmallHeap;
}

void clearStamp(Record record) {
  if (loadRelaxed(record[Lane::Stamp]) != 0) storeRelaxed(record[Lane::Stamp], 0);
}

/// The block is held now, so what was destroyed before is of no account.
void lend(Thread& thread, Address pointer, bool mayBeKept) {
  const std::optional<Record> record = liveBlockAt(pointer);
  if (!record) return;
  clearStamp(*record);
  if (mayBeKept) addRemark(*record, kGivenAway);
  if (hasTime() && std::ranges::find(thread.lent, *record) == std::end(thread.lent)) {
    thread.lent[thread.nextLent++ % Thread::kLent] = *record;
  }
}

[[gnu::noinline]] void settleLent(Thread& thread) {
  const auto isStamped = [](Record record) { return record != Record() && isLive(record) && record[Lane::Stamp] != 0; };
  if (std::ranges::none_of(thread.lent, isStamped) || !thread.stack.contains(stackPointer())) return;
  const std::uint64_t before = timeOn(CLOCK_MONOTONIC);
  const std::span stamped(thread.lent, std::ranges::partition(thread.lent, isStamped).begin());
  clearStampsOfHeld(stamped);
  for (Record& record : stamped) {
    if (record[Lane::Stamp] != 0) dropRemark(record, kGivenAway);
    record = {};
  }
  timeSpent += timeOn(CLOCK_MONOTONIC) - before;
}

}  // namespace

void lendBlocks(std::span<const Address> pointers) {
  Thread& thread = self();
  if (thread.nextLent != 0 && hasTime()) settleLent(thread);
  for (const Address pointer : pointers) {
    if (pointer == 0) continue;
    lend(thread, pointer, true);
    const Record holder = recordAt(pointer);
    if (!isReadableBlock(holder) || !holder.admits(pointer, 1) ||
        (loadRelaxed(chunkOf(pointer).runtimeFlags) & kGuarded) != 0) {
      continue;
    }
    const Address end = std::min({holder.end(), pointer + kReach, roundDown(pointer, kChunkSize) + kChunkSize});
    for (Address word = roundUp(pointer, 8); word + 8 <= end; word += 8) {
      lend(thread, loadRelaxed(*at<Address>(word)), false);
    }
  }
}

}  // namespace belay::runtime
