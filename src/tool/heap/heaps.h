// The heap profiles in results folders, and what is shown of one.
#pragma once

#include "tool/heap/profile.h"
#include "tool/results/entry.h"
#include "tool/results/folders.h"

namespace belay::tool {

/// A function in the tree of calls, outermost first.
struct Flame {
  std::string name, place;
  std::uint64_t bytes = 0;
  std::vector<Flame> callees;  ///< The largest first.
};

struct Heap {
  Process process;
  std::string state;  ///< "ended", "still running" or "cut off".
  HeapProfile profile;

  [[nodiscard]] Stack stackOf(const HeapSite& site) const;
  [[nodiscard]] Flame flameAtPeak() const;

  /// Those that keep growing, the fastest first.
  [[nodiscard]] std::vector<const HeapSite*> growing() const;
};

struct Heaps {
  std::vector<Heap> largest;
  std::size_t count = 0;  ///< Of all.
};

/// By their peaks, but those that are running first. `pid` is 0 for any.
Heaps readHeaps(const Folders& folders, std::size_t most, std::uint64_t pid = 0);

/// Replaces the runtime's file with one that needs no binaries.
llvm::Error keepHeap(const std::string& livePath);

}  // namespace belay::tool
