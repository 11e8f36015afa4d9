#include "runtime/leaks/reach.h"

namespace belay::runtime {
namespace {

/// A block waits this many turns between being taken from the stack and being read, while memory fetches it.
constexpr unsigned kLookAhead = 8;

std::uint64_t pendingCount, mostPending;

Record* pending() { return table<Record>(Table::Pending); }

}  // namespace

void reach(Record record) {
  if (testAndMark(record.start())) return;
  pending()[pendingCount++] = record;
  mostPending = std::max(mostPending, pendingCount);
}

void reachOffsets(std::span<const std::uint64_t> offsets) {
  for (const std::uint64_t offset : offsets) {
    if (const std::optional<Record> record = liveBlockAt(kHeapSpace.start + offset)) reach(*record);
  }
}

void followPointers(MemoryReader& reader, std::uint64_t remark) {
  for (const Record record : std::span(pending(), remark != 0 ? pendingCount : 0)) {
    addRemark(record, LeakRemark{remark});
  }
  Range waiting[kLookAhead];
  for (unsigned turn = 0, idle = 0; idle <= kLookAhead; ++turn) {
    const Range next = pendingCount != 0 ? contentsOf(pending()[--pendingCount]) : Range{};
    __builtin_prefetch(at<void>(next.start));
    const Range due = std::exchange(waiting[turn % kLookAhead], next);
    if (!due.empty()) reader.readHeap(due);
    idle = next.start == 0 && due.start == 0 ? idle + 1 : 0;
  }
  if (mostPending * sizeof(Record) > MiB) zeroSparse({addressOf(pending()), addressOf(pending() + mostPending)});
  mostPending = 0;
}

}  // namespace belay::runtime
