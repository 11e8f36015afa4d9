// What is known about parts of blocks, by address: the innermost piece of a pool, and poison.
//
// Only chunks that have had a part take memory. Any thread may read; changes need `partsLock`.
#pragma once

#include <array>

#include "runtime/records/records.h"

namespace belay::runtime {

/// A piece's place in its zone of records. Zero is none.
using PieceIndex = std::uint32_t;

struct ChunkParts {
  /// Marks an entry of `pieces` that names a `SplitWord` instead.
  static constexpr std::uint32_t kSplit = 1U << 31;

  PieceIndex pieces[kChunkSize / 8];
  std::uint64_t poisoned[kChunkSize / 64];
  std::uint64_t wasUsable[kChunkSize / 64];
};

/// A word in whose middle a piece has started has an entry for each byte.
using SplitWord = std::array<PieceIndex, 8>;

extern Lock partsLock;

inline bool holdsParts(Address address) { return (loadRelaxed(chunkOf(address).runtimeFlags) & kHoldsParts) != 0; }

inline ChunkParts*& partsEntryOf(Address address) {
  return table<ChunkParts*>(Table::Parts)[(address & abi::kAddressMask) >> abi::kChunkShift];
}

inline ChunkParts* partsOf(Address address) { return loadRelaxed(partsEntryOf(address)); }

/// The second half of the table has the split words, and then room for what `blocks/pieces` keeps.
inline SplitWord& splitWord(std::uint32_t entry) {
  return at<SplitWord>(addressOf(table<char>(Table::Parts)) + kTableSize / 2)[entry & ~ChunkParts::kSplit];
}

/// The entry for the address. The bytes from a piece's end to the next word may name it too.
inline PieceIndex pieceEntryAt(Address address) {
  const ChunkParts* parts = partsOf(address);
  const std::uint32_t entry = parts != nullptr ? loadRelaxed(parts->pieces[address % kChunkSize / 8]) : 0;
  return (entry & ChunkParts::kSplit) == 0 ? entry : loadRelaxed(splitWord(entry)[address % 8]);
}

/// Calls `visit` with each entry that the range touches, in rising order.
template <typename Visit>
void forEachPieceEntry(Range range, Visit visit) {
  forEachChunkPart(range, [&](Range part) {
    ChunkParts* parts = partsOf(part.start);
    for (Address word = roundDown(part.start, 8); parts != nullptr && word < part.end; word += 8) {
      std::uint32_t& entry = parts->pieces[word % kChunkSize / 8];
      if ((entry & ChunkParts::kSplit) == 0) {
        visit(entry);
        continue;
      }
      const Range bytes = part.within({word, word + 8});
      for (Address byte = bytes.start; byte < bytes.end; ++byte) visit(splitWord(entry)[byte % 8]);
    }
  });
}

/// Makes the entries of the range name the piece. Returns false if there is no room.
bool paintPiece(Range range, PieceIndex index);

enum class Poison : std::uint8_t {
  None,
  Spare,     ///< The bytes have not been in use.
  Released,  ///< They have, if they were ever unpoisoned.
};

void setPoison(Range range, Poison poison);

/// Leaves no trace of poison, as for new memory.
void wipePoison(Range range);

/// The range's end if it has none.
Address firstPoisoned(Range range);

Poison poisonAt(Address address);

}  // namespace belay::runtime
