// Mappings and shared-memory segments as blocks.
//
// Those that may go anywhere are put in slots, in a part of the address space that the kernel leaves alone. A slot has
// whole chunks and one record, and its unmapped tail keeps end pointers home. It is reused only after many others.
#pragma once

#include "runtime/blocks/block.h"

namespace belay::runtime {

/// Its shadow is that of no other memory.
inline constexpr Range kMappingSpace{36 * TiB, 37 * TiB};

/// Beyond this many, mappings go where the kernel likes. It joins neighbours there, and limits how many it keeps apart.
inline constexpr std::uint32_t kMostPlacedMappings = 16384;

extern Lock mappingsLock;

/// The address of an empty slot for this many bytes, or 0. `beginMapping` or `abandonPlace` must follow.
Address placeMapping(std::uint64_t size);
void abandonPlace(Address start);

/// `object` tells the file or segment from others, and is 0 where there is none.
void beginMapping(Range range, Allocator allocator, TraceId trace, std::uint64_t object = 0);

/// Tells of a mapping that the program or the kernel has placed. In a slot, it counts as part of that slot's block.
void addForeignMapping(Range range, TraceId trace);

/// Tells of pages that are gone.
void removeMapping(Range pages, TraceId trace);

/// The live block of the slot that the address is in.
std::optional<Block> mappingAt(Address address);

/// Whether a mapping at `start` can have this size without leaving its slot.
bool fitsSlot(Address start, std::uint64_t size);

/// Tells of a block whose end has moved.
void resizeMapping(Range range);

/// Tells that the block at `from` has gone to `to`, so that pointers may be carried over by adding the distance.
void noteMovedMapping(Address from, Address to);

Block mappingBlock(Record record);

/// Whether a pointer of the mapping may reach these bytes, which are not its own. They may be another view of the same
/// object, to which programs get by adding the distance, or have been mapped by a call that makes no block.
bool mayReachFromMapping(const Block& mapping, Address address, std::uint64_t size);

}  // namespace belay::runtime
