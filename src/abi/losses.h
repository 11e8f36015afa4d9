// How checked code says where a pointer was destroyed, and which of a frame's words can hold one.
#pragma once

#include "abi/descriptors.h"
#include "abi/layout.h"

namespace belay::abi {

/// What became of a pointer.
enum class Fate : std::uint8_t {
  Unknown,
  Overwritten,
  LeftScope,
  Ignored,
  Passed,      ///< It was a temporary, and the callee did not keep it.
  OwnerFreed,  ///< Inside a library function; the place is the user's call.
  Dropped,     ///< By a container.
  Thrown,      ///< To the runtime, the place is a `Loss` of the variable; in a stamp, a pair of that and the `throw`.
               // For these the place is a trace.
  FreedAt,
  JumpedOver,
};

/// A block's *stamp* is the place and the fate of the latest pointer to it that was destroyed, below the stamping
/// thread's clock. If a scan then finds no pointer to the block, that one was the last.
inline constexpr unsigned kFateBits = 4;
inline constexpr std::uint64_t kClockTick = std::uint64_t{1} << 32;

constexpr std::uint32_t stampOf(std::uint32_t place, Fate fate) {
  return place << kFateBits | static_cast<std::uint32_t>(fate);
}
constexpr Fate fateIn(std::uint64_t stamp) { return static_cast<Fate>(stamp % (1U << kFateBits)); }
constexpr std::uint32_t placeIn(std::uint64_t stamp) { return static_cast<std::uint32_t>(stamp) >> kFateBits; }

/// Lies in a frame, and while `seal` is `kRootsSeal` plus its own address, says that only these can hold a pointer
/// there: `rangeCount` pairs of a start and a size, and then `wordCount` words, which follow it. The function has saved
/// its caller's registers right below `frame`. A scan needs this to tell a lost pointer from its stale copies.
struct Roots {
  std::uint64_t seal;
  Address frame;
  Address stackPointer;
  Address returnAddress;
  std::uint16_t rangeCount, wordCount;
  std::uint32_t calleeHoldsNothing;
};

inline constexpr std::uint64_t kSavedRegisters = 5 * sizeof(Address);
inline constexpr std::uint64_t kRootsSeal = 0x9e1a'7007'5ea1'ed00;

}  // namespace belay::abi
