// Pointers that a container has dropped. They stay in its spare capacity, but no longer hold their blocks.
//
// The mark is in the shadow, so any checked write removes it. A digest of the value tells if plain code has written.
#pragma once

#include "runtime/records/records.h"
#include "runtime/records/shadow.h"

namespace belay::runtime {

inline constexpr std::uint64_t kDroppedWord = 0x0101'0101'0101'0101UL * kDropped;

inline std::uint32_t digestAt(Address word) { return *at<Address>(word) * 0x9e37'79b9'7f4a'7c15 >> 32; }

inline void markDropped(Address word) {
  setFlags(chunkOf(word).runtimeFlags, kHoldsDropped);
  sideWordOf(word) = digestAt(word);
  std::memcpy(shadowOf(word), &kDroppedWord, sizeof kDroppedWord);
}

inline bool isDropped(Address word) {
  return std::memcmp(shadowOf(word), &kDroppedWord, sizeof kDroppedWord) == 0 && sideWordOf(word) == digestAt(word);
}

}  // namespace belay::runtime
