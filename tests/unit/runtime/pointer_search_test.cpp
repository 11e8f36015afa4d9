#include <set>
#include <vector>

#include "abi/losses.h"
#include "fixture.h"
#include "runtime/scan/stacks.h"

namespace belay::runtime {
namespace {

using Offsets = std::set<std::uint64_t>;

class PointerSearch : public RuntimeTest {
 protected:
  static Offsets& found() {
    static Offsets offsets;
    return offsets;
  }

  static void collect(std::span<const std::uint64_t> offsets) { found().insert(offsets.begin(), offsets.end()); }

  /// Fills a stack with pointers, each to its own index.
  void renewStack() {
    for (std::uint64_t index = 0; index < stack.size(); ++index) stack[index] = reveal(index);
    found().clear();
  }

  [[nodiscard]] Address wordAt(std::uint64_t index) const { return addressOf(stack.data() + index); }

  /// Gives roots, with one range and one word, in the frame of 40 words that starts at `bottom`.
  Offsets giveRoots(std::uint64_t bottom, Address callersFrame, bool isLeaf) {
    const std::uint64_t place = bottom + 1 + below(8);
    const std::uint64_t local = bottom + 20 + below(8);
    const abi::Roots roots{
        abi::kRootsSeal + wordAt(place), wordAt(bottom + 38), wordAt(bottom), 1234, 1, 1, isLeaf ? 1U : 0U};
    std::memcpy(&stack[place], &roots, sizeof roots);
    stack[place + 5] = wordAt(local);
    stack[place + 6] = 2 * sizeof(Address);
    stack[bottom + 38] = callersFrame;
    stack[bottom + 39] = roots.returnAddress;
    return {place + 7, local, local + 1};
  }

  Offsets search() {
    findPointersOnStack({wordAt(0), wordAt(stack.size())}, wordAt(0), true, findPointers, collect);
    return found();
  }

  static void addRun(Offsets& offsets, std::uint64_t first, std::uint64_t end) {
    while (first < end) offsets.insert(first++);
  }

  std::vector<Address> stack = std::vector<Address>(100);
};

TEST_F(PointerSearch, FindsPackedPointersAtEveryAlignment) {
  for (int round = 0; round < 500; ++round) {
    std::vector<std::uint8_t> bytes(6 + below(120));
    for (std::uint8_t& byte : bytes) byte = below(8) == 0 ? (kHeapSpace.start >> 40) + below(3) : below(256);
    Offsets expected;
    for (std::size_t first = 0; first + 6 <= bytes.size(); ++first) {
      Address value = 0;
      std::memcpy(&value, &bytes[first], 6);
      if (kHeapSpace.contains(value)) expected.insert(hide(value));
    }
    found().clear();
    findPackedPointers({addressOf(bytes.data()), addressOf(bytes.data()) + bytes.size()}, collect);
    ASSERT_EQ(found(), expected);
  }
}

TEST_F(PointerSearch, ReadsOnlyTheRootsOfFramesThatGiveThem) {
  for (int round = 0; round < 200; ++round) {
    renewStack();
    const bool isLeaf = below(2) == 0;
    // A plain frame may lie between the two, and leave the frame pointer alone.
    const std::uint64_t between = 2 * below(3);
    Offsets expected = giveRoots(10 - between, wordAt(88), isLeaf);
    expected.merge(giveRoots(50, 0, false));
    if (!isLeaf) addRun(expected, 0, 10 - between);
    if (between != 0) addRun(expected, 43 - between, 48 - between);
    addRun(expected, 50 - between, 50);
    addRun(expected, 83, 88);
    addRun(expected, 90, 100);
    ASSERT_EQ(search(), expected);
  }
}

TEST_F(PointerSearch, DistrustsRootsThatAnEarlierCallHasLeft) {
  renewStack();
  giveRoots(10, 0, true);
  ++stack[49];
  const Offsets offsets = search();
  EXPECT_TRUE(offsets.contains(0) && offsets.contains(10) && offsets.contains(42));
}

}  // namespace
}  // namespace belay::runtime
