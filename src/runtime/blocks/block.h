// A block, as read from its record for a report or an exact check.
#pragma once

#include "abi/descriptors.h"
#include "runtime/threads/thread.h"

namespace belay::runtime {

struct Block {
  enum class State : std::uint8_t {
    Unknown,      ///< Memory that is in no block that the runtime knows.
    Null,         ///< The lowest chunk.
    Unallocated,  ///< Heap space with no block.
    Live,
    Freed,
    Ended,  ///< A local after its scope; `range` is empty at 0 once its frame is gone.
  };

  State state = State::Unknown;
  Range range;
  const abi::Variable* variable = nullptr;  ///< Null for a block that has an `origin`.
  Origin origin;
  TraceId freedBy = TraceId::None;
  const abi::Site* madeAt = nullptr;  ///< For a piece with no history.

  [[nodiscard]] bool exists() const { return state >= State::Live; }
  [[nodiscard]] bool onHeap() const { return exists() && variable == nullptr && origin.allocator < Allocator::Piece; }
  [[nodiscard]] bool isMapped() const {
    return origin.allocator == Allocator::Mapping || origin.allocator == Allocator::Segment;
  }

  /// A mapping's last page may be read to its end.
  [[nodiscard]] Range readable() const { return {range.start, isMapped() ? roundUp(range.end, kPageSize) : range.end}; }
};

/// The `Identity` word of a local or global: flags, then its `Variable`, then a serial number that a local gets when
/// its address is first stored.
inline constexpr unsigned kSerialShift = abi::kAddressBits;

inline const abi::Variable* variableIn(std::uint64_t identity) {
  return at<const abi::Variable>(identity & abi::kAddressMask & ~kIdentityFlags);
}

/// The record that has the block's `Identity` word and its strays.
inline Record headOf(Record record) {
  return record.use() == ZoneUse::Granules && !record.isBlank() ? recordAt(record.start()) : record;
}

inline bool isTombstone(Record record) { return record.number() - kFirstTombstone.number() < kTombstoneCount; }

/// The record that all pointers to dead instances of the variable share. Signal-safe.
Record tombstoneOf(const abi::Variable* variable);

inline constexpr std::uint64_t kKnownVariable = std::uint64_t{1} << 62;

/// A provenance for a variable whose bounds the caller knows. It lasts for the next few such calls.
inline Provenance knownVariable(const abi::Variable* variable, Address start, Thread& thread = self()) {
  const std::uint32_t index = thread.nextKnown++ % Thread::kKnown;
  thread.known[index] = {variable, start};
  return Provenance{kKnownVariable | abi::kStray | index};
}

inline bool isKnownVariable(Provenance provenance) {
  return (static_cast<std::uint64_t>(provenance) & kKnownVariable) != 0;
}

inline KnownVariable variableKnownAs(Provenance provenance, const Thread& thread) {
  return thread.known[static_cast<std::uint64_t>(provenance) % Thread::kKnown];
}

Block blockOf(Provenance provenance);

}  // namespace belay::runtime
