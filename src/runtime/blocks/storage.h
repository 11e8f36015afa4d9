// Storage: a block that has parts, which are pieces of a pool or poisoned bytes. They last no longer than it does.
//
// Its chunks are contested, so that pointers into it are looked up by the runtime, and its release takes the slow path.
#pragma once

#include <optional>

#include "runtime/records/parts.h"

namespace belay::runtime {

/// Readies the range for parts, and returns whether it can have any. `state` is added to its chunks' `runtimeFlags`.
/// Needs `partsLock`.
bool claimStorage(Range range, std::uint8_t state = 0);

/// For an address on a stack, where nothing tells of a local's end.
bool areLocalPartsCurrent(Address address);

/// Whether the parts at the address are those of the block that is there now.
inline bool arePartsCurrent(Address address) {
  return (loadRelaxed(chunkOf(address).flags) & abi::kStack) == 0 || areLocalPartsCurrent(address);
}

/// For memory that is being released.
void forgetParts(Range range);

extern bool anyPoison;

void changePoison(Range range, Poison poison);

/// The first byte of the range that is poisoned, if any.
std::optional<Address> findPoison(Range range);

}  // namespace belay::runtime
