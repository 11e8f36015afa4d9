#include "runtime/blocks/mappings.h"

#include <map>
#include <vector>

#include "fixture.h"

namespace belay::runtime {
namespace {

using MappingsTest = RuntimeTest;

TEST_F(MappingsTest, EachHasItsOwnRecordUntilLongAfterItsEnd) {
  std::vector<Range> live;
  std::map<Address, int> endedAt;
  int reuses = 0;
  for (int step = 0; step < 60000; ++step) {
    if (live.size() < 50 || below(2) == 0) {
      const std::uint64_t size = 1 + below(below(2) == 0 ? 3 * kChunkSize : 4 * MiB);
      const Address start = placeMapping(size);
      ASSERT_TRUE(kMappingSpace.holds(start, size));
      if (const auto ended = endedAt.find(start); ended != endedAt.end()) {
        ASSERT_GT(step - ended->second, 1000);
        ++reuses;
      }
      beginMapping({start, start + size}, Allocator::Mapping, TraceId::None);
      live.push_back({start, start + size});
    } else {
      std::swap(live[below(live.size())], live.back());
      const Range gone = live.back();
      live.pop_back();
      removeMapping({gone.start, roundUp(gone.end, kPageSize)}, TraceId::None);
      ASSERT_EQ(blockOf(recordAt(gone.end).provenance()).state, Block::State::Freed);
      endedAt[gone.start] = step;
    }
    const Range any = live[below(live.size())];
    const Record record = recordAt(any.start + below(any.size() + 1));
    ASSERT_EQ(record.start(), any.start);
    ASSERT_EQ(record.end(), any.end);
  }
  EXPECT_GT(reuses, 0);
}

TEST_F(MappingsTest, OneThatCrossesSlotsIsNoBlock) {
  const Address start = placeMapping(kPageSize);
  beginMapping({start, start + kPageSize}, Allocator::Mapping, TraceId::None);
  const Record held = recordAt(start);
  addForeignMapping({start + kPageSize, start + MiB}, TraceId::None);
  EXPECT_TRUE(held.admits(start, MiB));
  EXPECT_TRUE(recordAt(start).isBlank());
  EXPECT_FALSE((Range{start, start + MiB}.contains(placeMapping(kPageSize))));
}

}  // namespace
}  // namespace belay::runtime
