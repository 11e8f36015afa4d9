#include <cstring>
#include <map>
#include <set>
#include <vector>

#include "fixture.h"

namespace belay::runtime {
namespace {

bool isFilled(Address start, std::uint64_t size, char byte) {
  return std::string_view(at<char>(start), size).find_first_not_of(byte) == std::string_view::npos;
}

void expectExactBounds(Address start, std::uint64_t size) {
  const Record record = recordAt(start);
  EXPECT_EQ(record.start(), start);
  EXPECT_EQ(record.end(), start + size);
  EXPECT_EQ(recordAt(start + size / 2), record);
  EXPECT_EQ(recordAt(start + size), record) << "the end pointer of " << size << " bytes left its slot";
  EXPECT_TRUE(record.admits(start, size));
  EXPECT_FALSE(record.admits(start - 1, 1));
  EXPECT_FALSE(record.admits(start + size, 1));
}

/// Keeps a model of the live blocks beside the real heap.
class Heap : public RuntimeTest {
 protected:
  struct Contents {
    std::uint64_t size;
    char byte;
  };

  void add(std::uint64_t size, std::uint64_t alignment, bool zeroed) {
    const Origin origin{.allocator = static_cast<Allocator>(below(3)), .trace = below(1U << kTraceIdBits)};
    const Address start =
        allocate(thread.heap, size, alignment, origin, zeroed ? runtime::Contents::Zeroes : runtime::Contents::Any);
    ASSERT_NE(start, 0U);
    EXPECT_EQ(start % alignment, 0U);
    EXPECT_TRUE(!zeroed || isFilled(start, size, 0)) << size << " bytes are not zeroed";
    EXPECT_EQ(recordAt(start)[Lane::Identity], std::bit_cast<std::uint64_t>(origin));
    expectExactBounds(start, size);

    const Contents contents{size, static_cast<char>(1 + below(64))};
    const auto [block, isNew] = live.emplace(hide(start), contents);
    ASSERT_TRUE(isNew);
    if (block != live.begin()) ASSERT_LT(std::prev(block)->first + std::prev(block)->second.size, block->first);
    if (std::next(block) != live.end()) ASSERT_LT(block->first + size, std::next(block)->first);
    std::memset(at<void>(start), contents.byte, size);
  }

  void removeAny() {
    const auto block = std::next(live.begin(), below(live.size()));
    const Address start = reveal(block->first);
    expectExactBounds(start, block->second.size);
    EXPECT_TRUE(isFilled(start, block->second.size, block->second.byte));
    const std::uint64_t trace = below(1U << kTraceIdBits);
    releaseAt(start, static_cast<TraceId>(trace));
    EXPECT_FALSE(isLive(recordAt(start)));
    EXPECT_FALSE(recordAt(start).admits(start, 1));
    EXPECT_EQ(std::uint64_t{Vacancy::of(recordAt(start)).trace}, trace);
    live.erase(block);
  }

  /// Allocates, releases and scans at random, with sizes of up to `sizeBits` bits.
  void churn(unsigned steps, unsigned mostLive, unsigned sizeBits, unsigned alignmentShifts) {
    for (unsigned step = 1; step <= steps && !HasFailure(); ++step) {
      if (below(mostLive) < live.size()) {
        removeAny();
      } else {
        const std::uint64_t size = below(std::uint64_t{2} << below(sizeBits));
        const std::uint64_t alignment = std::uint64_t{kHeapAlignment} << below(alignmentShifts);
        add(size, alignment, below(2) == 0);
      }
      if (step % (steps / 20) == 0) scanNow();
    }
  }

  void TearDown() override {
    while (!live.empty()) removeAny();
  }

  std::map<std::uint64_t, Contents> live;
};

TEST_F(Heap, SmallBlocksFollowTheModel) { churn(40000, 400, 11, 1); }
TEST_F(Heap, AlignedBlocksFollowTheModel) { churn(4000, 200, 17, 19); }
TEST_F(Heap, LargeBlocksFollowTheModel) { churn(600, 30, 23, 1); }

TEST_F(Heap, SizesAtEveryBoundaryAreExact) {
  std::vector<std::uint64_t> edges{kChunkSize, 2 * kChunkSize, kOwnPagesSize, 2 * kOwnPagesSize};
  for (const SizeClass& shape : kSizeClasses) edges.push_back(shape.slotSize);
  for (const std::uint64_t edge : edges) {
    for (const std::uint64_t size : {edge - 1, edge, edge + 1}) {
      for (const std::uint64_t alignment : {16, 64}) add(size, alignment, true);
    }
  }
}

TEST_F(Heap, ImpossibleRequestsFail) {
  for (const std::uint64_t size : {kHeapSpace.size(), UINT64_MAX / 2, UINT64_MAX - 16, UINT64_MAX}) {
    for (const std::uint64_t alignment : {16, 4096})
      EXPECT_EQ(allocate(thread.heap, size, alignment, {}, runtime::Contents::Any), 0U);
  }
  EXPECT_EQ(allocate(thread.heap, 1, std::uint64_t{1} << 63, {}, runtime::Contents::Any), 0U);
}

/// The parameter is the size of the blocks.
// NOLINTNEXTLINE(misc-multiple-inheritance)
class Scan : public RuntimeTest, public testing::WithParamInterface<std::uint64_t> {
 protected:
  static constexpr unsigned kBlocks = 32;

  Address take(std::uint64_t size) { return allocate(thread.heap, size, kHeapAlignment, {}, runtime::Contents::Any); }

  /// Frees some blocks after showing each to `keep`, scans, and counts those whose slots may be used again.
  template <typename Keep>
  unsigned reusableAfterScan(Keep keep) {
    std::vector<std::uint64_t> blocks;
    for (unsigned index = 0; index < kBlocks; ++index) {
      const Address start = take(GetParam());
      keep(index, start);
      blocks.push_back(hide(start));
    }
    for (const std::uint64_t block : blocks) releaseAt(reveal(block));
    scanNow();
    return std::ranges::count_if(blocks, [](std::uint64_t block) {
      const Record record = recordAt(reveal(block));
      return record == kUnallocatedRecord || !Vacancy::awaitsScan(record);
    });
  }

  /// The scan is conservative: a word left in a register or on the stack may hold a few blocks back.
  static constexpr unsigned kNearlyAll = kBlocks - 8;
};

volatile Address globalHolders[32];

TEST_P(Scan, FreesBlocksThatNothingPointsTo) {
  EXPECT_GE(reusableAfterScan([](unsigned, Address) {}), kNearlyAll);
}

TEST_P(Scan, KeepsBlocksThatAGlobalPointsToTheEndOf) {
  EXPECT_EQ(reusableAfterScan([](unsigned index, Address start) { globalHolders[index] = start + GetParam(); }), 0U);
  std::ranges::fill(globalHolders, 0);
}

TEST_P(Scan, KeepsBlocksThatALocalPointsInto) {
  volatile Address holders[kBlocks];
  EXPECT_EQ(reusableAfterScan([&](unsigned index, Address start) { holders[index] = start + below(GetParam()); }), 0U);
  std::ranges::fill(holders, 0);
}

TEST_P(Scan, KeepsBlocksThatALiveBlockHasATaggedPointerTo) {
  for (const std::uint64_t holderSize : {kBlocks * sizeof(Address), kChunkSize}) {
    auto* holders = at<Address>(take(holderSize));
    const auto keep = [&](unsigned index, Address start) { holders[index] = start | random() << 48 | 1; };
    EXPECT_EQ(reusableAfterScan(keep), 0U);
    std::fill_n(holders, kBlocks, 0);
    releaseAt(addressOf(holders));
  }
}

TEST_P(Scan, KeepsBlocksThatOnlyANoteNames) {
  const Address holder = take(kBlocks * sizeof(Address));
  const auto keep = [=](unsigned index, Address start) { writeNote(holder + 8 * index, {1, start, 0, 0}); };
  EXPECT_EQ(reusableAfterScan(keep), 0U);
  releaseAt(holder);
}

TEST_P(Scan, IgnoresPointersInFreedBlocks) {
  EXPECT_GE(reusableAfterScan([](unsigned, Address start) { *at<Address>(start) = start; }), kNearlyAll);
}

TEST_P(Scan, MemoryIsReusedButNeverUnderAStalePointer) {
  constexpr unsigned kRounds = 16;
  const unsigned perRound = std::max<std::uint64_t>(kBlocks, 2 * kChunkSize / GetParam());
  const volatile Address stale = take(GetParam());
  releaseAt(stale);
  std::set<std::uint64_t> seen;
  for (unsigned step = 0; step < kRounds * perRound; ++step) {
    if (step % perRound == 0) scanNow();
    const Address start = take(GetParam());
    ASSERT_FALSE(recordAt(stale).admits(stale, 1));
    seen.insert(hide(start));
    releaseAt(start);
  }
  EXPECT_FALSE(seen.contains(hide(stale)));
  EXPECT_LT(seen.size(), kRounds * perRound / 2);
}

INSTANTIATE_TEST_SUITE_P(Sizes, Scan, testing::Values(24, 1000, 20000, 100000, 3 * MiB),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace belay::runtime
