// The block that some bytes lie in, as far as their state depends on it.
#pragma once

#include "abi/kinds.h"
#include "runtime/blocks/block.h"
#include "runtime/threads/callers.h"

namespace belay::runtime {

/// Where an unset value began: a `Variable`, or the trace and the allocator of a heap block.
enum class Birth : std::uint64_t { Unknown = 0 };

inline constexpr std::uint64_t kBornOnHeap = std::uint64_t{1} << 63;

inline Birth birthOf(const abi::Variable* variable) { return Birth{addressOf(variable)}; }

inline Birth birthOf(Origin origin) {
  return Birth{kBornOnHeap |
               std::bit_cast<std::uint64_t>(Origin{.allocator = origin.allocator, .trace = origin.trace})};
}

/// A block with no place, for a report.
Block blockBorn(Birth birth);

struct Holder {
  /// The bytes whose shadow counts. It is empty for shared memory, for dead blocks, and for frames and locals of code
  /// that leaves the shadow alone; whatever the shadow says of those, they are set.
  Range range;
  Birth birth = Birth::Unknown;

  bool madeByPlainCode = false;
};

[[gnu::always_inline]] inline Holder holderOf(const abi::Variable& variable, Range range) {
  if (variable.storage >= abi::Storage::Global) return {.range = range};
  if ((variable.declaration.scope.get()->disabledKinds & abi::bitOf(abi::Kind::Uninitialized)) != 0) return {};
  return {range, birthOf(&variable)};
}

/// As `holderOf`, with no call; but empty for all except live heap blocks and variables.
[[gnu::always_inline]] inline Holder usualHolderOf(Provenance provenance, Address address) {
  if (provenance != Provenance::ByValue) {
    if (!isKnownVariable(provenance)) return {};
    const auto [variable, start] = variableKnownAs(provenance, *currentThread);
    return address - start < variable->size ? holderOf(*variable, {start, start + variable->size}) : Holder{};
  }
  const abi::Chunk& chunk = chunkOf(address);
  const Record record = recordIn(chunk, address);
  const Range range{record.start(), record.end()};
  if (range.start == 0 || address < range.start || address >= range.end) return {};
  if (kHeapSpace.contains(address) && loadRelaxed(chunk.flags) < abi::kStack) {
    const Origin origin = Origin::of(record);
    const std::optional<Code> code = knownCodeOf(origin.traceId());
    return code ? Holder{range, birthOf(origin), code != Code::TracksUnset} : Holder{};
  }
  const abi::Variable* variable =
      chunk.slotScale == kGranuleScale ? variableIn(loadRelaxed(recordAt(range.start)[Lane::Identity])) : nullptr;
  return variable != nullptr ? holderOf(*variable, range) : Holder{};
}

/// `provenance` is a known variable, or else `ByValue`.
Holder holderOf(Provenance provenance, Address address);

/// The part of the holder around `bytes` that can be read without a fault, given that those can.
Range readableAround(const Holder& holder, Range bytes);

/// To be called when mappings have gone.
void forgetMappings();

}  // namespace belay::runtime
