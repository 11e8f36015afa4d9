#include "runtime/scan/stacks.h"

#include "abi/losses.h"
#include "runtime/platform/memory_map.h"

namespace belay::runtime {
namespace {

using abi::kSavedRegisters;

constexpr std::uint64_t kLeafFrames = 768;  // less than a signal's frame
constexpr std::uint64_t kFarthestRoots = 64 * KiB;

/// Part of a stack, by its own addresses.
struct StackCopy {
  Range range;
  Address copy;

  template <typename T>
  [[nodiscard]] const T& read(Address address) const {
    return *at<T>(copy + (address - range.start));
  }

  [[nodiscard]] Range copyOf(Range part) const {
    part = part.within(range);
    return part.empty() ? Range{} : Range{copy + (part.start - range.start), copy + (part.end - range.start)};
  }

  /// The place of the first roots from `from` on that are in force, or 0.
  [[nodiscard]] Address nextRoots(Address from) const {
    for (Address place = roundUp(from, 8); place + sizeof(abi::Roots) <= range.end; place += 8) {
      const auto& roots = read<abi::Roots>(place);
      if (roots.seal == abi::kRootsSeal + place && from <= roots.stackPointer && roots.stackPointer <= place &&
          place + sizeof roots + 16 * roots.rangeCount + 8 * roots.wordCount <= roots.frame &&
          range.holds(roots.frame, 16) && read<Address>(roots.frame + 8) == roots.returnAddress) {
        return place;
      }
    }
    return 0;
  }

  [[nodiscard]] bool isLeaf(Address place) const {
    const auto& roots = read<abi::Roots>(place);
    return roots.calleeHoldsNothing != 0 && roots.stackPointer - range.start <= kLeafFrames;
  }
};

}  // namespace

void findPointersInFrames(Range words, Sink sink) {
  findPointers(words, sink);
  for (Address word = roundUp(words.start, 8); word + 8 <= words.end; word += 8) {
    const std::uint64_t value = *at<std::uint64_t>(word);
    if ((value & ~abi::kStray) - abi::kNullRecordNumber >= kRecordSpace.size() / 8) continue;
    if (const Record record = Record::of(Provenance{value}); record.use() == ZoneUse::Heap) {
      findPointer(record.start(), sink);
    }
  }
}

void findPointersOnStack(Range live, Address copy, bool isExact, void (*finder)(Range, Sink), Sink sink) {
  const StackCopy stack{live, copy};
  const auto find = [&](Range part) { finder(stack.copyOf(part), sink); };
  Address done = live.start;
  Address inner = 0;  // the frame that gave the previous roots
  while (const Address place = isExact ? stack.nextRoots(done) : 0) {
    const auto& roots = stack.read<abi::Roots>(place);
    // What a function has saved for a caller that gave its roots is among those.
    // The frame pointer would not tell, since plain code in between may leave it as it was.
    const bool isCaller = inner != 0 && inner + 16 == roots.stackPointer;
    if (!isCaller && (inner != 0 || !stack.isLeaf(place))) {
      find({inner != 0 ? inner - kSavedRegisters : done, roots.stackPointer});
    }
    Address next = place + sizeof roots;
    for (unsigned range = 0; range < roots.rangeCount; ++range, next += 16) {
      find({stack.read<Address>(next), stack.read<Address>(next) + stack.read<std::uint64_t>(next + 8)});
    }
    find({next, next + 8 * roots.wordCount});
    done = inner = roots.frame;
  }
  find({inner != 0 ? inner - kSavedRegisters : done, live.end});
}

bool waitsWithRootsGiven(const Thread& thread, Address sp) {
  if (!thread.stack.contains(sp)) return false;
  const Address copy = addressOf(table<char>(Table::StackCopy));
  const std::uint64_t size = File(kOwnMemory).read(at<char>(copy), std::min(thread.stack.end - sp, kFarthestRoots), sp);
  const StackCopy stack{{sp, sp + size}, copy};
  const Address place = stack.nextRoots(sp);
  return place != 0 && stack.isLeaf(place);
}

}  // namespace belay::runtime
