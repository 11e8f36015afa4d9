// Provenance through memory. Two sorts of stored pointer get a note: strays, and pointers to locals, since a later
// frame may put another local at the same address.
#include "runtime/blocks/locals.h"
#include "runtime/blocks/passed_pointers.h"
#include "runtime/blocks/strays.h"
#include "runtime/threads/unwind.h"

namespace belay::runtime {
namespace {

constexpr std::uint64_t kHolderReach = 4096;  // how far past its argument plain code is taken to write pointers

bool isLocal(Record record) {
  return record.use() == ZoneUse::Granules && (loadRelaxed(chunkOf(record.start()).flags) & abi::kStack) != 0;
}

[[gnu::always_inline]] inline std::uint64_t withSerial(std::uint64_t identity, Thread& thread) {
  return identity | (std::uint64_t{thread.localSerial++} << 1 | 1) << kSerialShift;
}

/// Names this life of the local that starts in `head`'s granule, on the thread's own stack.
[[gnu::always_inline]] inline std::uint64_t ownLifeOf(Record head, Thread& thread) {
  std::uint64_t identity = loadRelaxed(head[Lane::Identity]);
  if (identity >> kSerialShift == 0) storeRelaxed(head[Lane::Identity], identity = withSerial(identity, thread));
  return identity & ~kIdentityFlags;
}

[[gnu::always_inline]] inline bool isAlive(const Note& note, Record head) {
  return head.start() == note.start && head.end() != ~abi::kScopeEnded &&
         (loadRelaxed(head[Lane::Identity]) & ~kIdentityFlags) == note.identity;
}

[[gnu::always_inline]] inline Note noteOfLocal(Address value, Record record, std::uint64_t life, const Thread& thread) {
  const std::uint64_t granules =
      std::min<std::uint64_t>((record.end() - record.start()) / kGranuleSize + 1, UINT16_MAX);
  return {value, record.start(), life, thread.epoch,
          static_cast<std::uint16_t>(record.end() != ~abi::kScopeEnded ? granules : 1)};
}

/// Whether the location could have been given its value anew, by code that writes no notes, for what is there now.
bool mayBeRewritten(Address value, const Note& note, std::uint32_t flags, Address loadingFrame) {
  const Thread& thread = self();
  if ((flags & abi::kPrivateHolder) != 0) return false;
  const Record record = recordAt(value);
  const Block occupant = blockOf(record.provenance());
  const bool ranPlainCode = note.epoch != thread.epoch;
  if (occupant.state == Block::State::Live) {
    if (occupant.variable == nullptr) return true;
    // Once its address is in memory, checked code too can copy it, a byte at a time.
    return loadRelaxed(headOf(record)[Lane::Identity]) >> kSerialShift != 0 ||
           (ranPlainCode && occupant.variable->captured);
  }
  if (occupant.state == Block::State::Ended || !ranPlainCode) return false;
  // Otherwise only a plain frame can own the address, or the memory is no longer a stack.
  if (!thread.stack.contains(value)) return (loadRelaxed(chunkOf(value).flags) & abi::kStack) == 0;
  return value > loadingFrame && value < thread.lastCallOut;
}

[[gnu::noinline, clang::preserve_all]] Provenance recallUnusual(Address value, Address location, std::uint32_t flags) {
  const std::optional<Note> note = readNote(location);
  if (!note || !note->describes(value)) {
    const std::optional<Record> variadic = takeVariadic(value, location);
    return variadic ? strayProvenance(value, *variadic, flags) : provenanceAt(value);
  }
  if (note->start == Note::kNoBlock) return strayProvenance(value, Record(), flags);
  if (note->identity == Note::kOfPiece) {
    const std::optional<Record> piece = pieceAt(note->start, note->epoch);
    return piece && piece->start() == note->start ? strayProvenance(value, *piece, flags) : provenanceAt(value);
  }
  const Record record =
      note->identity == 0 && kHeapSpace.contains(note->start) ? heapRecordAt(note->start) : recordAt(note->start);
  if (note->identity == 0 || (note->start != 0 && isAlive(*note, record))) {
    if (record.start() != note->start || !isStray(value, record)) return provenanceAt(value);
    return strayProvenance(value, record, flags);
  }
  if (mayBeRewritten(value, *note, flags, BELAY_CALLER().fp)) {
    dropNote(location);
    return provenanceAt(value);
  }
  return strayProvenance(value, tombstoneOf(variableIn(note->identity)), flags);
}

void rememberStray(Address value, Record record, Address location) {
  Thread& thread = self();
  Note note{value, record.start(), 0, thread.epoch};
  if (isTombstone(record)) {
    note.identity = record[Lane::Identity];
  } else if (isPiece(record)) {
    note.identity = Note::kOfPiece;
    note.epoch = pieceBlock(record).range.size();
  } else if (record.isBlank()) {
    note.start = Note::kNoBlock;
  } else if (isLocal(record)) {
    note = noteOfLocal(value, record, lifeOf(recordAt(note.start), thread), thread);
  }
  if (isTombstone(record) && (loadRelaxed(chunkOf(value).flags) & abi::kStack) != 0) {
    writeNote(location, note);  // loads of stack addresses look for a note anyway
    return;
  }
  registerStray(value, record);
  if (!loadRelaxed(anyStrayNoted)) storeRelaxed(anyStrayNoted, true);
  writeNote(location, note);
}

[[gnu::noinline, clang::preserve_all]] void rememberUnusual(Address value, Provenance provenance, Address location) {
  const abi::Chunk& chunk = chunkOf(value);
  Record record = provenance == Provenance::ByValue ? recordIn(chunk, value) : Record::of(provenance);
  if (isPiece(record) && !isStray(value, record)) record = recordIn(chunk, value);
  if (isStray(value, record)) {
    rememberStray(value, record, location);
  } else if ((loadRelaxed(chunk.flags) & abi::kStack) != 0 && !record.isBlank() &&
             !record.admits(location, sizeof value)) {
    Thread& thread = self();
    writeNote(location, noteOfLocal(value, record, lifeOf(recordAt(record.start()), thread), thread));
  } else {
    dropNote(location);
  }
}

/// The record of the first granule of the local that has `record` at `value`, unless a window ends between them.
[[gnu::always_inline]] inline Record firstGranule(Record record, Address value, Address start) {
  return Record(record.number() - (value - start) / kGranuleSize);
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

std::uint64_t lifeOf(Record head, Thread& thread) {
  std::uint64_t identity = loadRelaxed(head[Lane::Identity]);
  if (identity >> kSerialShift == 0) {
    __atomic_compare_exchange_n(&head[Lane::Identity], &identity, withSerial(identity, thread), false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
  }
  return loadRelaxed(head[Lane::Identity]) & ~kIdentityFlags;
}

void handToPlainCode(Address first, Address second, Address third) {
  for (const Address pointer : {first, second, third}) {
    if (holdsNotes(pointer)) doubtStraysIn(pointer);
  }
}

}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

Provenance belay_resolve(Address value) { return recordAt(value).provenance(); }

// These two run for every pointer to a local that is loaded or stored, so the common cases call nothing.

Provenance belay_recall(Address value, Address location, std::uint32_t flags) {
  const Chunk& chunk = chunkOf(value);
  const Record record = recordIn(chunk, value);
  if ((loadRelaxed(chunk.flags) & kContested) == 0) [[likely]] {
    if (loadRelaxed(noteMark(location)) == 0) return record.provenance();
    const Note& note = uncheckedNote(location);

    const Address start = record.start();
    if (note.start == start && (value ^ start) < kWindowSize && record.end() != ~kScopeEnded &&
        loadRelaxed(firstGranule(record, value, start)[Lane::Identity]) == note.identity) [[likely]] {
      return record.provenance();
    }
    if (!note.describes(value)) return record.provenance();
  }
  [[clang::musttail]] return recallUnusual(value, location, flags);
}

void belay_remember(Address value, Provenance provenance, Address location) {
  const Chunk& chunk = chunkOf(value);
  const Record record = recordIn(chunk, value);
  const Address start = record.start();
  const Record own(static_cast<std::uint64_t>(provenance));
  const bool isHome = provenance == Provenance::ByValue || (own.start() == start && start != 0 && !isPiece(own));
  Thread* thread = currentThread;
  if (isHome && value >= start) [[likely]] {
    if ((loadRelaxed(chunk.flags) & kStack) == 0 || start == 0 || location - start < record.end() - start) {
      dropNote(location);
      return;
    }
    if (thread != nullptr && (value ^ start) < kWindowSize && thread->stack.contains(start) && holdsNotes(location)) {
      [[likely]] {
        writePreparedNote(location,
                          noteOfLocal(value, record, ownLifeOf(firstGranule(record, value, start), *thread), *thread));
        return;
      }
    }
  }
  [[clang::musttail]] return rememberUnusual(value, provenance, location);
}

void belay_expose(Address value, Provenance provenance) {
  if ((loadRelaxed(chunkOf(value).flags) & kStack) != 0) ++self().epoch;
  if (const Record record = Record::of(provenance); provenance != Provenance::ByValue && isStray(value, record)) {
    registerStray(value, record);
  }
}

void belay_copyNotes(Address to, Address from, std::uint64_t size) {
  const auto marksAt = [](Address start) { return loadRelaxed(*at<std::uint64_t>(addressOf(&noteMark(start)))); };
  const auto mayHoldNotes = [&](Address start) {
    if (size > kChunkSize) return true;
    if (!holdsNotes(start) && !holdsNotes(start + size)) return false;
    std::uint64_t marks = 0;
    for (std::uint64_t offset = 0; offset < size; offset += 64) marks |= marksAt(start + offset);
    return marks != 0;
  };
  if (size >= sizeof(Address) && (mayHoldNotes(from) || mayHoldNotes(to))) [[clang::musttail]]
    return copyNotes(to, from, size);
}

}  // namespace belay::abi
