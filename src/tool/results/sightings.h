// Reads the logs of many processes.
#pragma once

#include "tool/results/entry.h"
#include "tool/results/folders.h"

namespace belay::tool {

struct Hit {
  std::uint32_t process;  ///< An index.
  std::uint64_t count;
};

/// One way to a fault, and all who took it.
struct Sighting {
  Entry entry;
  std::vector<Hit> hits;
};

struct Sightings {
  std::vector<Process> processes;
  std::vector<Sighting> all;
  std::size_t damagedFiles = 0;
};

/// Names each damaged file, and reads what is whole in it.
Sightings readSightings(const Folders& folders);

}  // namespace belay::tool
