#include "runtime/blocks/pieces.h"

#include <algorithm>
#include <vector>

#include "fixture.h"

namespace belay::runtime {
namespace {

/// The storage straddles two chunks.
class PartsTest : public RuntimeTest {
 protected:
  static constexpr std::uint64_t kSize = 600;

  Range anyRange(std::uint64_t longest) {
    const Address first = storage.start + below(kSize - 1);
    return {first, std::min(first + 1 + below(longest), storage.end)};
  }

  const Address block = allocate(thread.heap, 2 * kChunkSize, kHeapAlignment, {}, Contents::Any);
  const Range storage{block + kChunkSize - kSize / 2 + 4, block + kChunkSize + kSize / 2 + 4};
};

/// The rules of nesting, on a plain list. An outer piece comes before those inside it.
class PieceModel {
 public:
  struct Piece {
    Range range;
    unsigned depth;
    bool isLive = true;
  };

  void add(Range range) {
    unsigned depth = 0;
    for (const Piece& piece : pieces) {
      if (piece.isLive && piece.depth < 3 && piece.range.holds(range.start, range.size())) depth = piece.depth + 1;
    }
    for (const Piece& piece : std::vector(pieces)) {
      if (piece.depth == depth && !piece.range.within(range).empty()) removeInside(piece.range, depth);
    }
    pieces.push_back({range, depth});
  }

  /// Returns whether it is a second release.
  bool release(Address start) {
    Piece* live = nullptr;
    for (Piece& piece : pieces) live = piece.isLive && piece.range.start == start ? &piece : live;
    if (live == nullptr) {
      return std::ranges::any_of(pieces, [start](const Piece& piece) { return piece.range.start == start; });
    }
    live->isLive = false;
    removeInside(live->range, live->depth + 1);
    return false;
  }

  [[nodiscard]] const Piece* at(Address address) const {
    const Piece* found = nullptr;
    for (const Piece& piece : pieces) found = piece.range.contains(address) ? &piece : found;
    return found;
  }

  std::vector<Piece> pieces;

 private:
  void removeInside(Range range, unsigned depth) {
    std::erase_if(pieces,
                  [=](const Piece& piece) { return piece.depth >= depth && range.contains(piece.range.start); });
  }
};

void expectSame(const PieceModel& model, Address address) {
  const PieceModel::Piece* expected = model.at(address);
  const std::optional<Record> found = pieceAt(address);
  ASSERT_EQ(found.has_value(), expected != nullptr);
  if (!found || expected == nullptr) return;
  const Block piece = blockOf(found->provenance());
  ASSERT_EQ(piece.range.start, expected->range.start);
  ASSERT_EQ(piece.range.end, expected->range.end);
  ASSERT_EQ(found->admits(address, 1), expected->isLive);
}

TEST_F(PartsTest, PiecesFollowAModel) {
  PieceModel model;
  for (int step = 0; step < 150000; ++step) {
    const Range known = model.pieces.empty() ? anyRange(9) : model.pieces[below(model.pieces.size())].range;
    if (below(4) == 0) {
      ASSERT_EQ(releasePiece({.range = {known.start, known.start}}).has_value(), model.release(known.start)) << step;
    } else {
      const Range range = below(5) == 0 ? known : anyRange(below(8) == 0 ? 200 : 20);
      ASSERT_TRUE(addPiece({.range = range}));
      model.add(range);
    }
    for (int look = 0; look < 8; ++look) ASSERT_NO_FATAL_FAILURE(expectSame(model, anyRange(1).start)) << step;
  }
  forgetParts(storage);
  for (Address address = storage.start; address < storage.end; ++address) ASSERT_FALSE(pieceAt(address));
}

TEST_F(PartsTest, AResourceForgetsOnlyItsOwnPieces) {
  ASSERT_TRUE(addPiece({Pool::Standard, 8, {storage.start, storage.start + 16}}));
  ASSERT_TRUE(addPiece({Pool::Standard, 16, {storage.start + 16, storage.start + 32}}));
  forgetPiecesOf(8);
  EXPECT_FALSE(pieceAt(storage.start));
  EXPECT_TRUE(pieceAt(storage.start + 16));
}

TEST_F(PartsTest, PoisonFollowsAModel) {
  std::vector<bool> poisoned(kSize);
  for (int step = 0; step < 20000; ++step) {
    const Range changed = anyRange(150);
    const bool poisons = below(3) == 0;
    changePoison(changed, poisons ? Poison::Released : Poison::None);
    for (Address address = changed.start; address < changed.end; ++address) poisoned[address - storage.start] = poisons;

    const Range asked = anyRange(150);
    Address first = asked.start;
    while (first < asked.end && !poisoned[first - storage.start]) ++first;
    ASSERT_EQ(findPoison(asked).value_or(asked.end), first) << step;
  }
  forgetParts(storage);
  EXPECT_FALSE(findPoison(storage));
}

}  // namespace
}  // namespace belay::runtime
