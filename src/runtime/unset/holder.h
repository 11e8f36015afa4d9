// The block that some bytes lie in, as far as their state depends on it.
#pragma once

#include "runtime/blocks/block.h"

namespace belay::runtime {

/// Where an unset value began: a `Variable`, or the trace and the allocator of a heap block.
enum class Birth : std::uint64_t { Unknown = 0 };

Birth birthOf(const abi::Variable* variable);
Birth birthOf(Origin origin);

/// A block with no place, for a report.
Block blockBorn(Birth birth);

struct Holder {
  /// The bytes whose shadow counts. It is empty for shared memory, for dead blocks, and for frames and locals of code
  /// that leaves the shadow alone; whatever the shadow says of those, they are set.
  Range range;
  Birth birth = Birth::Unknown;

  bool madeByPlainCode = false;
};

/// `provenance` is a known variable, or else `ByValue`.
Holder holderOf(Provenance provenance, Address address);

/// The part of the holder around `bytes` that can be read without a fault, given that those can.
Range readableAround(const Holder& holder, Range bytes);

/// To be called when mappings have gone.
void forgetMappings();

}  // namespace belay::runtime
