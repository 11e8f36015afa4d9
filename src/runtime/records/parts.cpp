#include "runtime/records/parts.h"

#include <bit>

namespace belay::runtime {
namespace {

constexpr std::uint32_t kMostSplitWords = kTableSize / 4 / sizeof(SplitWord);

std::uint32_t splitWordsTaken;

ChunkParts& makeParts(Address address) {
  if (partsOf(address) == nullptr) storeRelaxed(partsEntryOf(address), allocateInternal<ChunkParts>());
  return *partsOf(address);
}

/// Calls `visit` with the chunk's parts, the index of a word of their bitmaps and the range's bits in it.
template <typename Visit>
void forEachBitWord(Range range, Visit visit) {
  forEachChunkPart(range, [&](Range part) {
    ChunkParts* parts = partsOf(part.start);
    for (Address start = roundDown(part.start, 64); parts != nullptr && start < part.end; start += 64) {
      const Range bytes = part.within({start, start + 64});
      visit(*parts, start % kChunkSize / 64, ~std::uint64_t{0} >> (64 - bytes.size()) << (bytes.start - start));
    }
  });
}

void setBits(std::uint64_t& word, std::uint64_t bits, bool value) {
  const std::uint64_t wanted = value ? word | bits : word & ~bits;
  if (wanted != word) storeRelaxed(word, wanted);
}

}  // namespace

constinit Lock partsLock;

bool paintPiece(Range range, PieceIndex index) {
  forEachChunkPart(range, [](Range part) { makeParts(part.start); });
  std::uint32_t& first = partsOf(range.start)->pieces[range.start % kChunkSize / 8];
  if (range.start % 8 != 0 && (first & ChunkParts::kSplit) == 0) {
    if (splitWordsTaken == kMostSplitWords) return false;
    splitWord(splitWordsTaken).fill(first);
    __atomic_store_n(&first, splitWordsTaken++ | ChunkParts::kSplit, __ATOMIC_RELEASE);
  }
  forEachPieceEntry(range, [index](PieceIndex& entry) { storeRelaxed(entry, index); });
  return true;
}

void setPoison(Range range, Poison poison) {
  forEachChunkPart(range, [](Range part) { makeParts(part.start); });
  forEachBitWord(range, [poison](ChunkParts& parts, std::uint64_t word, std::uint64_t bits) {
    setBits(parts.poisoned[word], bits, poison != Poison::None);
    if (poison != Poison::Released) setBits(parts.wasUsable[word], bits, poison == Poison::None);
  });
}

void wipePoison(Range range) {
  forEachBitWord(range, [](ChunkParts& parts, std::uint64_t word, std::uint64_t bits) {
    setBits(parts.poisoned[word], bits, false);
    setBits(parts.wasUsable[word], bits, false);
  });
}

Address firstPoisoned(Range range) {
  Address first = range.end;
  forEachChunkPart(range, [&first](Range part) {
    if (first < part.start) return;
    forEachBitWord(part, [&](const ChunkParts& parts, std::uint64_t word, std::uint64_t bits) {
      bits &= loadRelaxed(parts.poisoned[word]);
      if (bits != 0) first = std::min(first, roundDown(part.start, kChunkSize) + 64 * word + std::countr_zero(bits));
    });
  });
  return first;
}

Poison poisonAt(Address address) {
  Poison poison = Poison::None;
  forEachBitWord({address, address + 1}, [&poison](const ChunkParts& parts, std::uint64_t word, std::uint64_t bit) {
    if ((loadRelaxed(parts.poisoned[word]) & bit) == 0) return;
    poison = (loadRelaxed(parts.wasUsable[word]) & bit) != 0 ? Poison::Released : Poison::Spare;
  });
  return poison;
}

}  // namespace belay::runtime
