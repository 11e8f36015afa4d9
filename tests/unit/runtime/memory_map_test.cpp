#include "runtime/platform/memory_map.h"

#include <gtest/gtest.h>

#include <string>

namespace belay::runtime {
namespace {

TEST(MemoryMap, ParsesTheRangeAndThePath) {
  const Mapping mapping = parseMapping("55d0c8a00000-55d0c8a21000 r-xp 00002000 fe:01 1234     /a b/c-d (deleted)");
  EXPECT_EQ(mapping.range.start, 0x55d0c8a00000U);
  EXPECT_EQ(mapping.range.end, 0x55d0c8a21000U);
  EXPECT_EQ(mapping.path, "/a b/c-d (deleted)");
  EXPECT_EQ(parseMapping("ffffffffff600000-ffffffffff601000 --xp 0 00:00 0 [vsyscall]").range.end, 0xffffffffff601000);
}

TEST(MemoryMap, ParsesEveryPermission) {
  for (unsigned bits = 0; bits < 16; ++bits) {
    const std::string letters{"-r"[bits & 1], "-w"[bits >> 1 & 1], "-x"[bits >> 2 & 1], "ps"[bits >> 3]};
    const std::string line = "1000-2000 " + letters + " 00000000 00:00 0 ";
    const Mapping mapping = parseMapping(line);
    EXPECT_EQ(mapping.readable, letters[0] == 'r') << line;
    EXPECT_EQ(mapping.writable, letters[1] == 'w') << line;
    EXPECT_EQ(mapping.shared, letters[3] == 's') << line;
    EXPECT_EQ(mapping.path, "") << line;
  }
}

TEST(MemoryMap, GrantsNothingForALineThatIsNoMapping) {
  for (const std::string_view line : {"", "-", " ", "rw-s"}) {
    const Mapping mapping = parseMapping(line);
    EXPECT_TRUE(mapping.range.empty() && !mapping.readable && !mapping.writable && !mapping.shared) << line;
  }
}

TEST(MemoryMap, ListsThisProcessInOrderThroughASmallBuffer) {
  char buffer[512];
  MemoryMap map(buffer);
  ASSERT_TRUE(map.isAvailable());
  Address previousEnd = 0;
  std::string ownPath;
  while (const std::optional<Mapping> mapping = map.next()) {
    EXPECT_FALSE(mapping->range.empty());
    EXPECT_GE(mapping->range.start, previousEnd);
    previousEnd = mapping->range.end;
    if (mapping->range.contains(addressOf(buffer))) ownPath = mapping->path;
  }
  EXPECT_EQ(ownPath, "[stack]");
}

}  // namespace
}  // namespace belay::runtime
