// The slot sizes of small blocks. A slot is always larger than its block, so that an end pointer stays in it.
#pragma once

#include <array>
#include <cstdint>

#include "abi/layout.h"

namespace belay::runtime {

inline constexpr std::uint32_t kHeapAlignment = 16;
inline constexpr std::uint32_t kLargestSlot = abi::kChunkSize / 2;

struct SizeClass {
  std::uint32_t slotSize;
  std::uint32_t slotCount;  ///< In one chunk.
  std::uint32_t slotScale;  ///< See `abi::Chunk`.
};

/// About an eighth larger, and then as large as leaves the same number of slots in a chunk.
constexpr std::uint32_t nextSlotSize(std::uint32_t size) {
  const std::uint32_t wanted = size + (size < 256 ? kHeapAlignment : size / 8 / kHeapAlignment * kHeapAlignment);
  return abi::kChunkSize / (abi::kChunkSize / wanted) / kHeapAlignment * kHeapAlignment;
}

inline constexpr std::uint32_t kSizeClassCount = [] {
  std::uint32_t count = 0;
  for (std::uint32_t size = 0; size < kLargestSlot; size = nextSlotSize(size)) ++count;
  return count;
}();

inline constexpr auto kSizeClasses = [] {
  std::array<SizeClass, kSizeClassCount> classes{};
  std::uint32_t size = 0;
  for (SizeClass& sizeClass : classes) {
    size = nextSlotSize(size);
    sizeClass = {size, static_cast<std::uint32_t>(abi::kChunkSize / size), UINT32_MAX / size + 1};
  }
  return classes;
}();

inline constexpr auto kClassBySize = [] {
  std::array<std::uint8_t, kLargestSlot / kHeapAlignment> classes{};
  std::uint8_t index = 0;
  for (std::uint32_t step = 0; step < classes.size(); ++step) {
    if (kSizeClasses[index].slotSize <= step * kHeapAlignment) ++index;
    classes[step] = index;
  }
  return classes;
}();

/// The class for a block of `size` bytes, which must be less than `kLargestSlot`.
constexpr unsigned classFor(std::uint64_t size) { return kClassBySize[size / kHeapAlignment]; }

}  // namespace belay::runtime
