#include <map>

#include "fixture.h"

namespace belay::runtime {
namespace {

/// Keeps a model of the noted pointers in a stretch of memory that crosses from one chunk into the next.
class Notes : public RuntimeTest {
 protected:
  using Model = std::map<std::uint64_t, Address>;  // from a pointer's offset to its value
  static constexpr std::uint64_t kSize = 512;
  static constexpr Address kBase = 16 * TiB - kSize / 2;

  static Note noteFor(Address value) { return {value, value + 1, value + 2, static_cast<std::uint32_t>(value + 3)}; }

  static Model actual() {
    Model found;
    forEachNoted({kBase - 64, kBase + kSize + 64}, [&found](Address location) {
      const std::optional<Note> note = readNote(location);
      ASSERT_TRUE(note.has_value());
      const Note whole = noteFor(note->value);
      EXPECT_TRUE(note->start == whole.start && note->identity == whole.identity && note->epoch == whole.epoch);
      found[location - kBase] = note->value;
    });
    return found;
  }

  /// The first offset of a pointer that reaches the byte at `offset`.
  static std::uint64_t reaching(std::uint64_t offset) { return offset - std::min<std::uint64_t>(offset, 7); }

  void drop(std::uint64_t start, std::uint64_t end) {
    dropNotes({kBase + start, kBase + end});
    model.erase(model.lower_bound(start), model.lower_bound(end));
  }

  void write(std::uint64_t offset) {
    drop(reaching(offset), offset + 8);
    model[offset] = ++lastValue;
    writeNote(kBase + offset, noteFor(lastValue));
  }

  void copy(std::uint64_t to, std::uint64_t from, std::uint64_t size) {
    if (size < 8 || to == from) {
      copyNotes(kBase + to, kBase + from, size);
      return;
    }
    const Model moved(model.lower_bound(from), model.upper_bound(from + size - 8));
    model.erase(model.lower_bound(to), model.upper_bound(to + size - 8));
    copyNotes(kBase + to, kBase + from, size);
    // A pointer that is partly overwritten may keep its note or lose it: its value no longer matches.
    drop(reaching(to), to);
    drop(to + size - 7, to + size);
    for (const auto& [offset, value] : moved) model[offset - from + to] = value;
  }

  /// Every offset and size is a multiple of `unit`.
  void churn(std::uint64_t unit, bool overlapping) {
    const auto upTo = [&](std::uint64_t limit) { return roundDown(below(limit + 1), unit); };
    for (unsigned step = 0; step < 10000; ++step) {
      const std::uint64_t size = upTo(kSize / 3);
      const std::uint64_t from = upTo(kSize - size);
      const std::uint64_t to = upTo(kSize - size);
      for (unsigned count = 0; count < 3; ++count) write(upTo(kSize - 8));
      if (below(4) == 0) {
        drop(to, to + size);
      } else if (overlapping || from + size <= to || to + size <= from) {
        copy(to, from, size);
      }
      ASSERT_EQ(actual(), model) << "step " << step << ": " << size << " bytes from " << from << " to " << to;
    }
  }

  void TearDown() override { dropNotes({kBase - 64, kBase + kSize + 64}); }

  Model model;
  Address lastValue = 0;
};

TEST_F(Notes, FollowAlignedMoves) { churn(8, true); }
TEST_F(Notes, FollowMisalignedCopies) { churn(1, false); }
TEST_F(Notes, FollowMisalignedMoves) { churn(1, true); }

TEST_F(Notes, FollowAMoveWithinOneWord) {
  write(14);
  copy(0, 3, 32);
  EXPECT_EQ(actual(), model);
}

TEST_F(Notes, BelongToOneByteOfTheirWord) {
  write(11);
  for (std::uint64_t offset = 0; offset < 24; ++offset) EXPECT_EQ(readNote(kBase + offset).has_value(), offset == 11);
}

TEST_F(Notes, AreIgnoredWhenTorn) {
  for (const auto member : {&Note::value, &Note::start, &Note::identity}) {
    write(0);
    uncheckedNote(kBase).*member += 16;
    EXPECT_FALSE(readNote(kBase).has_value());
  }
}

TEST_F(Notes, EndWithTheBlockThatHoldsThem) {
  for (const std::uint64_t size : {8 * KiB, 3 * kChunkSize}) {
    const Address block = allocate(thread.heap, size, kHeapAlignment, {}, Contents::Any);
    writeNote(block + size - 8, noteFor(1));
    ASSERT_TRUE(readNote(block + size - 8).has_value());
    releaseAt(block);
    EXPECT_FALSE(readNote(block + size - 8).has_value());
  }
}

}  // namespace
}  // namespace belay::runtime
