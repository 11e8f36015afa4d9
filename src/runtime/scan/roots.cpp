#include "runtime/scan/roots.h"

#include "runtime/platform/memory_map.h"
#include "runtime/platform/modules.h"
#include "runtime/scan/marks.h"
#include "runtime/threads/thread.h"

namespace belay::runtime {
namespace {

constexpr std::uint64_t kLargeRange = 256 * KiB;  // from here it pays to ask which pages are resident
constexpr std::uint64_t kMostGuards = 1 << 16;    // the kernel allows fewer mappings than this by default

/// The heap's unreadable parts, in address order.
Range* guards;
std::uint64_t guardCount;

/// Calls `visit` with the runs of the range that are in memory; the rest has never been written or is swapped out.
template <typename Visit>
void forEachResidentRun(Range range, Visit visit) {
  if (range.size() < kLargeRange) {
    visit(range);
    return;
  }
  static unsigned char resident[16 * KiB];
  for (Address page = roundDown(range.start, kPageSize); page < range.end; page += sizeof resident * kPageSize) {
    const std::uint64_t count = std::min(roundUp(range.end - page, kPageSize) / kPageSize, sizeof resident);
    if (systemCall(SYS_mincore, page, count * kPageSize, resident) != 0) continue;
    for (std::uint64_t first = 0, last = 0; first < count; first = last + 1) {
      for (last = first; last < count && (resident[last] & 1) != 0;) ++last;
      if (last > first) visit(Range{page + first * kPageSize, page + last * kPageSize}.within(range));
    }
  }
}

/// A stray pointer in a register may be known only by the number of its block's record.
void markProvenances(Range words) {
  for (Address word = roundUp(words.start, 8); word + 8 <= words.end; word += 8) {
    const std::uint64_t value = *at<std::uint64_t>(word);
    if ((value & abi::kStray) == 0 || (value & ~abi::kStray) > abi::kAddressMask) continue;
    if (const Record record = Record::of(Provenance{value}); record.use() == ZoneUse::Heap) markAddress(record.start());
  }
}

/// Reads through the kernel, since a thread that is not paused may unmap the range at any moment.
std::uint64_t markThroughKernel(const File& memory, Range range, bool isStack) {
  std::uint64_t total = 0;
  forEachResidentRun(range, [&](Range run) {
    alignas(64) static char buffer[32 * KiB];
    for (run.start = roundDown(run.start, 8); !run.empty(); run.start += sizeof buffer) {
      const std::uint64_t length = memory.read(buffer, std::min(run.size(), sizeof buffer), run.start);
      markWords({addressOf(buffer), addressOf(buffer) + length});
      if (isStack) markProvenances({addressOf(buffer), addressOf(buffer) + length});
      total += length;
    }
  });
  return total;
}

/// Where the live part starts, if the mapping is a thread's stack.
std::optional<Address> liveStackStart(Range mapping) {
  for (const Thread* thread = firstThread(); thread != nullptr; thread = thread->next) {
    const Address sp = thread->pausedAt.load();
    // A stack that the program provides may share its mapping with other data.
    if (mapping.contains(sp) && thread->stack.contains(sp) && mapping.start + kChunkSize >= thread->stack.start) {
      return sp;
    }
  }
  return std::nullopt;
}

void markFromNotes(Address chunk) {
  forEachNoted({chunk, chunk + kChunkSize}, [](Address location) { markAddress(uncheckedNote(location).start); });
}

}  // namespace

std::uint64_t markFromRoots(Address ownStackPointer) {
  if (guards == nullptr) guards = allocateInternal<Range>(kMostGuards);
  guardCount = 0;
  forEachNotedChunk(markFromNotes);
  Thread& thread = self();
  thread.pausedAt = ownStackPointer;

  static char* lines;
  constexpr std::uint64_t kLinesSize = 16 * KiB;
  if (lines == nullptr) lines = allocateInternal<char>(kLinesSize);
  MemoryMap map({lines, kLinesSize});
  const File memory("/proc/self/mem");
  std::uint64_t total = 0;
  while (const std::optional<Mapping> mapping = map.next()) {
    const Range range = mapping->range;
    if (isReserved(range.start)) {
      if (!mapping->readable && guardCount < kMostGuards) guards[guardCount++] = range;
    } else if (mapping->writable && !mapping->shared && !mapping->path.starts_with("/dev/") && memory.isOpen()) {
      const std::optional<Address> live = liveStackStart(range);
      total += markThroughKernel(memory, {live.value_or(range.start), range.end}, live.has_value());
    }
  }
  if (!map.isAvailable() || !memory.isOpen()) {
    forEachDataSegment(markWords);
    if (thread.stack.contains(ownStackPointer)) markWords({ownStackPointer, thread.stack.end});
  }
  return total;
}

std::uint64_t markFromHeap(Range range) {
  std::uint64_t total = 0;
  const auto markReadable = [&total](Range part) {
    if (part.empty()) return;
    forEachResidentRun(part, [&total](Range run) {
      markWords(run);
      total += run.size();
    });
  };
  const Range* end = guards + guardCount;
  const auto endsBefore = [&range](const Range& guard) { return guard.end <= range.start; };
  for (const auto* guard = std::partition_point<const Range*>(guards, end, endsBefore);
       guard != end && guard->start < range.end; ++guard) {
    markReadable({range.start, guard->start});
    range.start = guard->end;
  }
  markReadable(range);
  return total;
}

}  // namespace belay::runtime
