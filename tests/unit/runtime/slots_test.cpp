#include <gtest/gtest.h>

#include "runtime/heap/size_classes.h"
#include "runtime/records/records.h"

namespace belay::runtime {
namespace {

constexpr Address kSomeChunk = kHeapSpace.start + 77 * kChunkSize;
constexpr std::uint64_t kFirstRecord = abi::kNullRecordNumber + 1000;

/// The first offset that leads to the wrong record, or the chunk's size if there is none.
std::uint64_t firstWrongOffset(const abi::Chunk& chunk, std::uint64_t slotSize) {
  for (std::uint64_t start = 0, slot = 0; start < kChunkSize; start += slotSize, ++slot) {
    for (std::uint64_t offset = start; offset < std::min(start + slotSize, kChunkSize); ++offset) {
      if (recordIn(chunk, kSomeChunk + offset) != Record(kFirstRecord + slot)) return offset;
    }
  }
  return kChunkSize;
}

/// The flags only add to the product, so a result that is right with none and with all is right with any.
void expectExact(std::uint32_t slotScale, std::uint64_t slotSize) {
  for (const std::uint8_t flags : {0, 0xff}) {
    EXPECT_EQ(firstWrongOffset({flags, flags, slotScale, kFirstRecord}, slotSize), kChunkSize)
        << "slots of " << slotSize << ", flags " << +flags;
  }
}

TEST(Slots, EveryOffsetOfEveryClassFindsItsRecord) {
  for (const SizeClass& shape : kSizeClasses) expectExact(shape.slotScale, shape.slotSize);
}

TEST(Slots, EveryOffsetFindsItsGranule) { expectExact(kGranuleScale, kGranuleSize); }

TEST(Slots, AChunkOfALargeBlockHasOneRecord) { expectExact(0, kChunkSize); }

TEST(Slots, LocalsArePaddedToTheFewestGranulesThatHoldTheirEndPointer) {
  for (std::uint64_t size = 0; size < 1000; ++size) {
    ASSERT_EQ(abi::paddedSize(size), (size / kGranuleSize + 1) * kGranuleSize);
  }
}

TEST(SizeClasses, RiseAndFillTheirChunks) {
  std::uint32_t previous = 0;
  for (const SizeClass& shape : kSizeClasses) {
    EXPECT_GT(shape.slotSize, previous);
    EXPECT_EQ(shape.slotSize % kHeapAlignment, 0U);
    EXPECT_LE(shape.slotCount * shape.slotSize, kChunkSize);
    EXPECT_GT((shape.slotCount + 1) * shape.slotSize, kChunkSize);
    previous = shape.slotSize;
  }
  EXPECT_EQ(previous, kLargestSlot);
}

TEST(SizeClasses, EachSizeGetsTheSmallestSlotWithASpareByte) {
  for (std::uint64_t size = 0; size < kLargestSlot; ++size) {
    const unsigned index = classFor(size);
    ASSERT_LT(index, kSizeClassCount);
    ASSERT_GT(kSizeClasses[index].slotSize, size);
    ASSERT_LE(index == 0 ? 0 : kSizeClasses[index - 1].slotSize, size);
  }
}

}  // namespace
}  // namespace belay::runtime
