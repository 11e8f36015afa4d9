// Provenance through memory. Two sorts of stored pointer get a note: strays, and pointers to locals, since a later
// frame may put another local at the same address.
#include "runtime/blocks/locals.h"
#include "runtime/blocks/passed_pointers.h"
#include "runtime/blocks/strays.h"

namespace belay::runtime {
namespace {

constexpr std::uint64_t kHolderReach = 4096;  // how far past its argument plain code is taken to write pointers

bool isLocal(Record record) {
  return record.use() == ZoneUse::Granules && (loadRelaxed(chunkOf(record.start()).flags) & abi::kStack) != 0;
}

/// Names this life of the local that starts in `head`'s granule.
[[gnu::always_inline]] inline std::uint64_t lifeOf(Record head, Thread& thread) {
  std::uint64_t identity = loadRelaxed(head[Lane::Identity]);
  if (identity >> kSerialShift == 0) {
    constexpr std::uint32_t kSerials = (1U << (64 - kSerialShift)) - 1;
    const std::uint64_t numbered = identity | std::uint64_t{thread.localSerial++ % kSerials + 1} << kSerialShift;
    if (thread.stack.contains(head.start())) {
      storeRelaxed(head[Lane::Identity], identity = numbered);
    } else if (__atomic_compare_exchange_n(&head[Lane::Identity], &identity, numbered, false, __ATOMIC_RELAXED,
                                           __ATOMIC_RELAXED)) {
      identity = numbered;
    }
  }
  return identity & ~kIdentityFlags;
}

[[gnu::always_inline]] inline bool isAlive(const Note& note, Record head) {
  return head.start() == note.start && head.end() != ~abi::kScopeEnded &&
         (loadRelaxed(head[Lane::Identity]) & ~kIdentityFlags) == note.identity;
}

/// Whether the location could have been given its value anew, by code that writes no notes, for what is there now.
bool mayBeRewritten(const Note& note, std::uint32_t flags, Address loadingFrame) {
  const Thread& thread = self();
  if ((flags & abi::kPrivateHolder) != 0 || note.epoch == thread.epoch) return false;
  const Block occupant = blockOf(recordAt(note.value).provenance());
  if (occupant.state == Block::State::Live) return occupant.variable == nullptr || occupant.variable->captured;
  if (occupant.state == Block::State::Ended) return false;
  // Otherwise only a plain frame can own the address, or the memory is no longer this stack.
  return !thread.stack.contains(note.value) || (note.value > loadingFrame && note.value < thread.lastCallOut);
}

[[gnu::noinline, clang::preserve_most]] Provenance recallUnusual(Address value, Address location, std::uint32_t flags,
                                                                 Address frame) {
  const Record byValue = recordAt(value);
  const std::optional<Note> note = readNote(location);
  if (!note || note->value != value) {
    const std::optional<Record> variadic = takeVariadic(value, location);
    return variadic ? strayProvenance(value, *variadic, flags) : byValue.provenance();
  }
  if (note->start == Note::kNoBlock) return strayProvenance(value, Record(), flags);
  const Record record =
      note->identity == 0 && kHeapSpace.contains(note->start) ? heapRecordAt(note->start) : recordAt(note->start);
  if (note->identity == 0 || (note->start != 0 && isAlive(*note, record))) {
    if (record.start() != note->start || !isStray(value, record)) return byValue.provenance();
    return strayProvenance(value, record, flags);
  }
  if (mayBeRewritten(*note, flags, *at<Address>(frame))) {
    dropNote(location);
    return byValue.provenance();
  }
  return strayProvenance(value, tombstoneOf(variableIn(note->identity)), flags);
}

[[gnu::noinline, clang::preserve_most]] void rememberStray(Address value, Record record, Address location) {
  Thread& thread = self();
  Note note{value, record.start(), 0, thread.epoch};
  if (isTombstone(record)) {
    note.identity = record[Lane::Identity];
  } else if (record.isBlank()) {
    note.start = Note::kNoBlock;
  } else if (isLocal(record)) {
    note.identity = lifeOf(recordAt(note.start), thread);
  }
  if (isTombstone(record) && (loadRelaxed(chunkOf(value).flags) & abi::kStack) != 0) {
    writeNote(location, note);  // loads of stack addresses look for a note anyway
    return;
  }
  registerStray(value, record);
  if (!loadRelaxed(anyStrayNoted)) storeRelaxed(anyStrayNoted, true);
  writeNote(location, note);
}

[[gnu::noinline, clang::preserve_most]] void rememberLocal(Address value, Address start, Address location) {
  Thread& thread = self();
  writeNote(location, {value, start, lifeOf(recordAt(start), thread), thread.epoch});
}

/// Plain code may store pointers in what it is handed, and leaves the notes there as they are.
void doubtStraysIn(Address holder) {
  const Record record = recordAt(holder);
  forEachNoted(Range{holder, holder + kHolderReach}.within({0, record.end()}), [](Address location) {
    const std::optional<Note> note = readNote(location);
    if (!note || note->start <= Note::kNoBlock) return;
    std::uint64_t& identity = recordAt(note->start)[Lane::Identity];
    if ((loadRelaxed(identity) & (kHasStrays | kStraysInDoubt)) == kHasStrays) {
      __atomic_fetch_or(&identity, kStraysInDoubt, __ATOMIC_RELAXED);
    }
  });
}

}  // namespace

bool anyStrayNoted;

void handToPlainCode(Address first, Address second, Address third) {
  for (const Address pointer : {first, second, third}) {
    if ((loadRelaxed(chunkOf(pointer).runtimeFlags) & kHoldsNotes) != 0) doubtStraysIn(pointer);
  }
}

}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

Provenance belay_resolve(Address value) { return recordAt(value).provenance(); }

Provenance belay_recall(Address value, Address location, std::uint32_t flags) {
  const Chunk& chunk = chunkOf(value);
  const Record byValue = recordIn(chunk, value);
  const std::uint8_t chunkFlags = loadRelaxed(chunk.flags);
  if ((chunkFlags & kContested) == 0) {
    if ((chunkFlags & kStack) == 0 || loadRelaxed(noteMark(location)) == 0) return byValue.provenance();
    const Note& note = uncheckedNote(location);
    if (note.start == byValue.start() && note.start != 0 && isAlive(note, recordAt(note.start)))
      return byValue.provenance();
  }
  return recallUnusual(value, location, flags, BELAY_FRAME());
}

void belay_remember(Address value, Provenance provenance, Address location) {
  const Chunk& chunk = chunkOf(value);
  // Checked code that has no other use for a provenance works it out only for strays.
  const Record record = provenance == Provenance::ByValue ? recordIn(chunk, value) : Record::of(provenance);
  if (isStray(value, record)) {
    rememberStray(value, record, location);
  } else if ((loadRelaxed(chunk.flags) & kStack) != 0 && !record.isBlank() && !record.admits(location, sizeof value)) {
    rememberLocal(value, record.start(), location);
  } else {
    dropNote(location);
  }
}

void belay_expose(Address value, Provenance provenance) {
  if ((loadRelaxed(chunkOf(value).flags) & kStack) != 0) ++self().epoch;
  if (const Record record = Record::of(provenance); provenance != Provenance::ByValue && isStray(value, record)) {
    registerStray(value, record);
  }
}

void belay_copyNotes(Address to, Address from, std::uint64_t size) {
  const auto mayHoldNotes = [size](Address start) {
    return ((loadRelaxed(chunkOf(start).runtimeFlags) | loadRelaxed(chunkOf(start + size).runtimeFlags)) &
            kHoldsNotes) != 0;
  };
  if (size > kChunkSize || mayHoldNotes(from) || mayHoldNotes(to)) copyNotes(to, from, size);
}

}  // namespace belay::abi
