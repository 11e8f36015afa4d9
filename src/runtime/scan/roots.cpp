#include "runtime/scan/roots.h"

#include <sys/syscall.h>
#include <utility>

#include "runtime/records/dropped.h"
#include "runtime/records/notes.h"
#include "runtime/scan/kernel.h"
#include "runtime/scan/stacks.h"

namespace belay::runtime {
namespace {

constexpr std::uint64_t kLargeRange = 256 * KiB;  // from here it pays to ask which pages have been written
constexpr std::uint64_t kLargestUnreadable = 16 * GiB;

// In an entry of the page map.
constexpr std::uint64_t kPresent = std::uint64_t{1} << 63, kSwapped = kPresent >> 1, kOfFile = kPresent >> 2;

/// Outside the runtime's own data, which is read too.
struct Scratch {
  char lines[16 * KiB];
  alignas(64) char copy[32 * KiB + 8];
  std::uint64_t pages[8 * KiB];
  Range guards[1 << 16];  ///< The heap's unreadable parts, in order. The kernel allows fewer mappings by default.
};

Scratch& scratch() {
  static Scratch* own;
  return own != nullptr ? *own : *(own = allocateInternal<Scratch>());
}

/// Where the live part starts, if the mapping is a thread's stack.
std::optional<Address> liveStackStart(Range mapping) {
  for (const Thread* thread = firstThread(); thread != nullptr; thread = thread->next) {
    const Address sp = thread->id.load() != 0 ? thread->pause.stackPointer.load() : 0;
    // A stack that the program provides may share its mapping with other data.
    if (mapping.contains(sp) && thread->stack.contains(sp) && mapping.start + kChunkSize >= thread->stack.start &&
        !isInsideLocal(sp)) {
      return sp;
    }
  }
  return std::nullopt;
}

}  // namespace

/// Private pages that are not the process's own hold zeroes or a file's contents.
template <typename Visit>
void MemoryReader::forEachWrittenRun(Range range, Pages pages, Visit visit) const {
  if (range.size() < kLargeRange && pages != Pages::MostlyOfFile) {
    visit(range);
    return;
  }
  const std::span<std::uint64_t> entries = scratch().pages;
  const bool hasMap = pages_.isOpen() && pages != Pages::Shared;
  const auto isWritten = [&](std::uint64_t page) {
    return hasMap ? (entries[page] & (kPresent | kSwapped)) != 0 && (entries[page] & kOfFile) == 0
                  : (at<char>(addressOf(entries.data()))[page] & 1) != 0;
  };
  for (Address page = roundDown(range.start, kPageSize); page < range.end; page += entries.size() * kPageSize) {
    std::uint64_t count = std::min(roundUp(range.end - page, kPageSize) / kPageSize, entries.size());
    if (hasMap) {
      count = pages_.read(entries.data(), 8 * count, page / kPageSize * 8) / 8;
    } else if (systemCall(SYS_mincore, page, count * kPageSize, entries.data()) != 0) {
      continue;
    }
    for (std::uint64_t first = 0, last = 0; first < count; first = last + 1) {
      for (last = first; last < count && isWritten(last);) ++last;
      if (last > first) visit(Range{page + first * kPageSize, page + last * kPageSize}.within(range));
    }
  }
}

void MemoryReader::find(Range copy) {
  (search_ == Search::Odd ? findPackedPointers : findPointers)(copy, sink_);
  bytesRead += copy.size();
}

void MemoryReader::findAroundDropped(Range range) {
  const auto mayHoldDropped = [](Address address) {
    return (loadRelaxed(chunkOf(address).runtimeFlags) & kHoldsDropped) != 0;
  };
  for (Address word = roundUp(range.start, 8); word + 8 <= range.end && search_ != Search::Everywhere;) {
    if (!mayHoldDropped(word)) {
      word = roundDown(word, kChunkSize) + kChunkSize;
      continue;
    }
    if (isDropped(word)) find({std::exchange(range.start, word + 8), word});
    word += 8;
  }
  find(range);
}

void MemoryReader::readThroughKernel(Range range, Pages pages) {
  forEachWrittenRun(range, pages, [this](Range run) {
    const std::span<char> copy = scratch().copy;
    // The pieces overlap by a word, for a packed pointer.
    for (run.start = roundDown(run.start, 8); !run.empty(); run.start += copy.size() - 8) {
      find({addressOf(copy.data()),
            addressOf(copy.data()) + memory_.read(copy.data(), std::min(run.size(), copy.size()), run.start)});
    }
  });
}

void MemoryReader::readStack(Range live) {
  live.start = roundDown(live.start, 8);
  const Address copy = addressOf(table<char>(Table::StackCopy));
  live.end = live.start + memory_.read(at<char>(copy), std::min(live.size(), kTableSize), live.start);
  findPointersOnStack(live, copy, search_ != Search::Everywhere,
                      search_ == Search::Odd ? findPackedPointers : findPointersInFrames, sink_);
  bytesRead += live.size();
  if (live.size() > MiB) zeroSparse({copy, copy + live.size()});
}

void MemoryReader::readMapping(const Mapping& mapping) {
  const Range range = mapping.range;
  if (isReserved(range.start)) {
    if (!mapping.readable && guardCount_ < std::size(scratch().guards)) scratch().guards[guardCount_++] = range;
    return;
  }
  const bool isMemory = !mapping.path.starts_with("/dev/") || mapping.path.starts_with("/dev/zero") ||
                        mapping.path.starts_with("/dev/shm/");
  const bool isUsual = mapping.writable && !mapping.shared;
  const bool wasWritable = mapping.shared || !mapping.path.starts_with("[v");
  if (!isMemory || (!isUsual && (search_ != Search::Odd || !wasWritable ||
                                 (!mapping.readable && range.size() > kLargestUnreadable)))) {
    return;
  }
  if (const std::optional<Address> live = liveStackStart(range)) {
    readStack({*live, range.end});
  } else {
    const Pages ofOwn = isUsual ? Pages::Private : Pages::MostlyOfFile;
    readThroughKernel(range, mapping.shared ? Pages::Shared : ofOwn);
  }
}

/// A stray's value does not say which block it keeps. The note outlives the pointer, so a leak must not go by it alone.
void MemoryReader::readNotes() const {
  for (const NoteArray* array = firstNoteArray(); array != nullptr; array = array->next) {
    forEachNoted({array->chunk, array->chunk + kChunkSize}, [this](Address location) {
      const Note& note = uncheckedNote(location);
      if (!kHeapSpace.contains(note.start)) return;
      Address value = note.value;
      if (search_ != Search::Everywhere) memory_.read(&value, sizeof value, location);
      if (value == note.value ||
          (value != 0 && recordAt(value) != recordAt(note.start) && value - note.value + MiB < 2 * MiB)) {
        findPointer(note.start, sink_);
      }
    });
  }
}

bool MemoryReader::readRoots(Address ownStackPointer) {
  guardCount_ = 0;
  readNotes();
  self().pause.stackPointer = ownStackPointer;
  MemoryMap map(scratch().lines);
  while (const std::optional<Mapping> mapping = map.next()) readMapping(*mapping);
  for (const Thread* thread = firstThread(); thread != nullptr; thread = thread->next) {
    const Address sp = thread->id.load() != 0 ? thread->pause.stackPointer.load() : 0;
    findPointer(sp, sink_);  // a fiber's stack
    if (const Range ours{thread->signalStack, thread->signalStack + kSignalStackSize};
        thread->signalStack != 0 && ours.contains(sp)) {
      readStack({sp, ours.end});
    }
  }
  if (search_ == Search::Odd) findPointersInKernel(scratch().lines, sink_);
  return map.isAvailable() && memory_.isOpen();
}

void MemoryReader::readHeap(Range range) {
  const auto readDirectly = [this](Range part) {
    if (!part.empty()) forEachWrittenRun(part, Pages::Private, [this](Range run) { findAroundDropped(run); });
  };
  const Range* guards = scratch().guards;
  const Range* end = guards + guardCount_;
  const auto endsBefore = [&range](const Range& guard) { return guard.end <= range.start; };
  for (const Range* guard = std::partition_point(guards, end, endsBefore); guard != end && guard->start < range.end;
       ++guard) {
    readDirectly({range.start, guard->start});
    if (search_ != Search::Everywhere) readThroughKernel(guard->within(range), Pages::Private);
    range.start = guard->end;
  }
  readDirectly(range);
}

}  // namespace belay::runtime
