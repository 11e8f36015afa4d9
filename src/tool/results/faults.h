// Merges sightings into distinct faults, and tells the new ones from those of a baseline.
#pragma once

#include "tool/results/sightings.h"

namespace belay::tool {

/// As much of a fault as a baseline needs.
struct Identity {
  std::uint64_t fingerprint = 0;
  std::string path;
  std::uint32_t line = 0;
  bool isInRepository = false;
};

struct Fault : Identity {
  const Entry* entry = nullptr;
  std::uint32_t ordinal = 1;  ///< Among those with the fingerprint.
  std::uint64_t count = 0;
  std::vector<std::uint32_t> processes;
  bool isInBaseline = false;

  /// The fingerprint, and for all but the first with it `-2` and so on.
  [[nodiscard]] std::string id() const;
};

/// In the order of their places. They point into `sightings`.
std::vector<Fault> mergeSightings(llvm::ArrayRef<const Sighting*> sightings);

/// Each of `known` excuses one fault. Returns how many are left over, and so have been fixed.
std::size_t markKnown(std::vector<Fault>& faults, llvm::ArrayRef<Identity> known);

}  // namespace belay::tool
