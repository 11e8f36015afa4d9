#include <vector>

#include "fixture.h"
#include "runtime/threads/callers.h"
#include "runtime/threads/traces.h"
#include "runtime/unset/births.h"
#include "runtime/unset/carry.h"
#include "runtime/unset/settle.h"

namespace belay::runtime {
namespace {

/// Keeps a model of who last wrote each byte of a block.
class Shadow : public RuntimeTest {
 protected:
  enum class Writer : std::uint8_t { None, Checked, Plain };
  static constexpr std::uint64_t kSize = 700;

  void renew() {
    constexpr std::uint32_t kTrace = 1U << 25;
    remarkOn(TraceId{kTrace}) = static_cast<std::uint8_t>(Code::TracksUnset);
    start = allocate(thread.heap, kSize, kHeapAlignment, {.trace = kTrace}, Contents::Unset);
    holder = {.range = {start, start + kSize}};
    model.assign(kSize, Writer::None);
    isBlurred.assign(kSize, false);
  }

  /// As often as not the very bytes of the pattern: for plain code, wherever it is promised that those count as set.
  void write(Writer writer, std::uint64_t offset, std::uint64_t size) {
    if (writer == Writer::Plain) handOver(Provenance::ByValue, start + offset);
    if (writer == Writer::Checked) markSet(start + offset, size);
    std::uint64_t promised = writer == Writer::Checked ? kSize : offset + kBlur;
    for (std::uint64_t index = offset; index < offset + size; ++index) {
      const bool isFresh = model[index] == Writer::None && !isBlurred[index];
      const bool isOwn = index < promised && index % 5 != 0 && model[index] != Writer::Plain && below(2) == 0;
      *at<std::uint8_t>(start + index) = patternAt(start + index) + (isOwn ? 0 : 1 + below(255));
      if (!isOwn && isFresh) promised = std::max(promised, index + kBlur + 1);
      model[index] = writer;
    }
    if (writer != Writer::Plain) return;
    const std::uint64_t frontier = std::find(model.begin() + offset, model.end(), Writer::None) - model.begin();
    blur(offset - std::min(offset, kBlur), offset + size + kBlur);
    blur(frontier, frontier + kBlur);
  }

  void blur(std::uint64_t first, std::uint64_t end) {
    std::fill(isBlurred.begin() + first, isBlurred.begin() + std::min(end, kSize), true);
  }

  [[nodiscard]] bool isUnset(std::uint64_t offset) const {
    return unsetBitsAt(holder, {start + offset, start + offset + 1}, 0) != 0;
  }

  void check(std::uint64_t offset) const {
    if (model[offset] != Writer::None || !isBlurred[offset])
      ASSERT_EQ(isUnset(offset), model[offset] == Writer::None) << offset;
  }

  Address start = 0;
  Holder holder;
  std::vector<Writer> model;
  std::vector<bool> isBlurred;
};

TEST_F(Shadow, WrittenBytesAreSetAndTheRestAreNotBeyondTheBlur) {
  for (int round = 0; round < 400; ++round) {
    renew();
    for (int step = 0; step < 12; ++step) {
      const std::uint64_t offset = below(kSize);
      const std::uint64_t size = 1 + below(std::min<std::uint64_t>(kSize - offset, below(4) == 0 ? 200 : 12));
      const Writer writer = below(2) == 0 ? Writer::Checked : Writer::Plain;
      // A checked write would take away the evidence of a plain one that has not been read.
      for (std::uint64_t index = 0; writer == Writer::Checked && index < kSize; ++index) check(index);
      write(writer, offset, size);
      check(below(kSize));
    }
    for (std::uint64_t index = 0; index < kSize; ++index) check(index);
  }
}

TEST_F(Shadow, CopiesCarryTheStateAtAnyDistance) {
  for (int round = 0; round < 400; ++round) {
    renew();
    for (int step = 0; step < 16; ++step) {
      const std::uint64_t size = 1 + below(80);
      const std::uint64_t to = below(kSize - size);
      const std::uint64_t from = below(kSize - size);
      if (step % 2 == 0) {
        write(Writer::Checked, to, size);
        continue;
      }
      copyState(Provenance::ByValue, start + to, Provenance::ByValue, start + from, size);
      std::memmove(at<void>(start + to), at<void>(start + from), size);
      std::memmove(&model[to], &model[from], size);
    }
    for (std::uint64_t index = 0; index < kSize; ++index) check(index);
  }
}

TEST_F(Shadow, FindsTheFirstUnsetRunExactly) {
  for (int round = 0; round < 200; ++round) {
    renew();
    const std::uint64_t first = below(kSize - 1);
    const std::uint64_t end = first + 1 + below(kSize - first - 1);
    write(Writer::Checked, 0, first);
    write(Writer::Checked, end, 1);
    const Range run = firstUnsetRun(holder, holder.range, false);
    ASSERT_EQ(std::pair(run.start - start, run.end - start), std::pair(first, end));
  }
}

TEST_F(Shadow, ABirthCountsOnlyForTheHolderThatItWasSetFor) {
  renew();
  const Holder earlier{holder.range, Birth{8}};
  const Holder later{holder.range, Birth{16}};
  setBirth(earlier, {start + 8, start + 12}, Birth{24});
  EXPECT_EQ(birthAt(earlier, start + 8), Birth{24});
  EXPECT_EQ(birthAt(earlier, start + 16), earlier.birth);
  EXPECT_EQ(birthAt(later, start + 8), later.birth);
}

}  // namespace
}  // namespace belay::runtime
