// The runtime's own address space. All of it is reserved at start-up and costs memory only once it is touched.
#pragma once

#include "runtime/platform/system.h"

namespace belay::runtime {

// These follow the note map, in the gap that Linux leaves between the highest bottom-up mapping and the lowest
// position-independent program, even with 32 bits of layout randomisation.
inline constexpr Range kNoteMapSpace{abi::kNoteMap, abi::kNoteMap + ((abi::kAddressMask + 1) >> abi::kNoteShift)};
inline constexpr Range kRecordSpace{kNoteMapSpace.end, kNoteMapSpace.end + 2 * TiB};
inline constexpr Range kHeapSpace{abi::kHeapStart, abi::kHeapStart + (Address{1} << abi::kHeapShift)};
static_assert(kHeapSpace.start == kRecordSpace.end);
inline constexpr Range kTableSpace{kHeapSpace.end, kHeapSpace.end + 384 * GiB};
inline constexpr Range kInternalSpace{kTableSpace.end, kTableSpace.end + 512 * GiB};

inline constexpr Range kShadowSpace{abi::kShadow - abi::kShadowMargin,
                                    abi::kShadow + abi::kShadowSize + abi::kShadowMargin};
/// Four bytes for each word of the shadow.
inline constexpr Range kOriginSpace{kShadowSpace.end, kShadowSpace.end + abi::kShadowSize / 2};

/// Tables that are indexed directly, each with its own part of `kTableSpace`.
enum class Table : std::uint8_t {
  Spans,
  Marks,
  NoteArrays,
  Traces,
  Births,
  StackCopy,
  Pending,
  Lost,
  Structures,
  Parts
};
inline constexpr std::uint64_t kTableSize = 32 * GiB;

template <typename T>
T* table(Table which) {
  return at<T>(kTableSpace.start + static_cast<unsigned>(which) * kTableSize);
}

/// Reserves everything, or ends the process with a message that names the obstacle.
void reserveAddressSpace();

/// Whether the address is in one of the reserved spaces, the heap included.
bool isReserved(Address address);

/// Zeroed memory that is never given back. Thread-safe and signal-safe.
Address allocateInternal(std::uint64_t size);

template <typename T>
T* allocateInternal(std::uint64_t count = 1) {
  return at<T>(allocateInternal(count * sizeof(T)));
}

/// Gives whole pages back to the system; they read as zero and are writable afterwards.
void resetPages(Range pages);

void preferHugePages(Range pages);

/// Zeroes the range without making untouched pages resident where it is large.
void zeroSparse(Range bytes);

bool isMapped(Address address);

}  // namespace belay::runtime
