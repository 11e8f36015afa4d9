// What a thread knows about the unset values in its registers.
#pragma once

#include "abi/entry_points.h"
#include "runtime/platform/system.h"

namespace belay::runtime {

struct UnsetSource {
  std::uint64_t birth = 0;  ///< A `Birth`.
  Range bytes;              ///< Where it was read from, if from memory.
  Range block;              ///< The block around those, if it began there.
};

struct UnsetState {
  static constexpr unsigned kFlights = 16;

  struct Arrival {
    UnsetSource source;
    Address frame;
    std::uint64_t serial;
  };

  /// A piece of an argument or a result.
  struct Flight {
    Address key;
    std::uint64_t value, bits, birth;
    std::uint32_t piece;
  };

  std::uint64_t serial;
  UnsetSource leaving;
  bool isChangingFlights;
  std::uint32_t flightCount;
  Flight flights[kFlights];
  Arrival arrivals[abi::kTagCount];
  const abi::Site*
      lastUse;  ///< Of the latest finding. What else goes wrong on its line, or with its value, follows from it.
  std::uint64_t lastValue;
};

}  // namespace belay::runtime
