// Notes: what is known about a pointer in memory beyond its value, kept by its location.
//
// A note counts only while the location still holds a value that it describes. Everything here is
// thread-safe and signal-safe; a note that two threads write at once is ignored.
#pragma once

#include <optional>

#include "runtime/records/records.h"

namespace belay::runtime {

struct Note {
  static constexpr Address kNoBlock = 1;
  static constexpr std::uint64_t kOfPiece = 1;

  Address value;
  Address start;               ///< Of the pointer's block; 0 for a dead local, `kNoBlock` for memory that is in none.
  std::uint64_t identity;      ///< For a local, which life of which variable; else 0 or `kOfPiece`.
  std::uint32_t epoch;         ///< For a local, the writing thread's `epoch`; for a piece, its size.
  std::uint16_t granules = 0;  ///< For a local, how many it has, as far as that fits.
  std::uint16_t checksum = 0;

  /// A pointer to a local keeps its note as it moves about inside it.
  [[nodiscard]] bool describes(Address pointer) const {
    return pointer == value || pointer - start < granules * kGranuleSize;
  }
};

/// The notes of one chunk. Only the pages in use take memory.
struct NoteArray {
  NoteArray* next;
  Address chunk;
  alignas(64) Note notes[kChunkSize >> abi::kNoteShift];
};

inline NoteArray*& noteArrayOf(Address location) {
  return table<NoteArray*>(Table::NoteArrays)[(location & abi::kAddressMask) >> abi::kChunkShift];
}

/// The note of a marked location, which may be torn or another byte's.
inline Note& uncheckedNote(Address location) {
  return loadRelaxed(noteArrayOf(location))->notes[location % kChunkSize >> abi::kNoteShift];
}

/// Zero, or one more than the offset within its word of the pointer that has a note.
inline std::uint8_t& noteMark(Address location) {
  return *at<std::uint8_t>(abi::kNoteMap + ((location & abi::kAddressMask) >> abi::kNoteShift));
}

inline void dropNote(Address location) {
  if (loadRelaxed(noteMark(location)) != 0) storeRelaxed(noteMark(location), 0);
}

inline std::uint8_t markFor(Address location) { return location % 8 + 1; }

inline std::uint16_t checksumOf(const Note& note) {
  return (note.value + (note.start << 1) + note.identity) * 0x9e37'79b9'7f4a'7c15 >> 48;
}

inline bool holdsNotes(Address location) { return (loadRelaxed(chunkOf(location).runtimeFlags) & kHoldsNotes) != 0; }

/// Makes `holdsNotes` true for the location's chunk.
void prepareNotes(Address location);

[[gnu::always_inline]] inline void writePreparedNote(Address location, const Note& note) {
  uncheckedNote(location) = {note.value, note.start, note.identity, note.epoch, note.granules, checksumOf(note)};
  __atomic_store_n(&noteMark(location), markFor(location), __ATOMIC_RELEASE);
}

inline void writeNote(Address location, const Note& note) {
  if (!holdsNotes(location)) prepareNotes(location);
  writePreparedNote(location, note);
}

std::optional<Note> readNote(Address location);

/// Calls `visit` with each marked location in the range, in rising order.
template <typename Visit>
void forEachNoted(Range range, Visit visit) {
  forEachChunkPart(range, [&](Range part) {
    if (!holdsNotes(part.start)) return;
    constexpr std::uint64_t kStride = 64;  // the bytes that one word of marks covers
    for (Address stretch = roundDown(part.start, kStride); stretch < part.end; stretch += kStride) {
      for (auto marks = loadRelaxed(*at<std::uint64_t>(addressOf(&noteMark(stretch)))); marks != 0;) {
        const unsigned shift = __builtin_ctzll(marks) & ~7U;
        const Address location = stretch + shift + ((marks >> shift) & 0xff) - 1;
        marks &= ~(std::uint64_t{0xff} << shift);
        if (part.contains(location)) visit(location);
      }
    }
  });
}

inline void dropNotes(Range range) { forEachNoted(range, dropNote); }

/// Makes the notes follow a copy of `size` bytes, which may overlap.
[[clang::preserve_all]] void copyNotes(Address to, Address from, std::uint64_t size);

/// The first of a list with one for each chunk that has ever held a note.
const NoteArray* firstNoteArray();

}  // namespace belay::runtime
