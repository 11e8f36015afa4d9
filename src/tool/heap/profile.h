// What one process's heap held, over time and by call stack.
#pragma once

#include <llvm/Support/Error.h>

#include "tool/finding/frame.h"

namespace belay::tool {

struct HeapSite {
  std::vector<std::uint32_t> stack;  ///< Indexes of frames, innermost first. Empty for the sum of the lesser sites.
  std::uint64_t bytes = 0, blocks = 0, allocations = 0, bytesAtPeak = 0;
  std::vector<std::uint64_t> history;  ///< `bytes` at even times.

  /// What it gained, if it rose in most periods, lately too, and never fell far. Otherwise 0.
  [[nodiscard]] std::uint64_t growth() const;
};

struct HeapProfile {
  std::uint64_t bytes = 0, peak = 0, peakStep = 0, stepNanoseconds = 0;
  std::vector<std::uint64_t> levels;  ///< The most bytes in each step.
  std::vector<std::uint64_t> sizes;   ///< Allocations of up to 1, 2, 4... bytes.
  std::vector<Frame> frames;
  std::vector<HeapSite> sites;
};

std::string encode(const HeapProfile& profile);
llvm::Expected<HeapProfile> parseProfile(llvm::StringRef json);

/// Reads the runtime's own file, keeping the sites that matter. Frames have an address only. `isCurrent` is asked of
/// each module, with its stamp; one that has changed gets a path that cannot be opened.
llvm::Expected<HeapProfile> parseLiveHeap(llvm::StringRef file,
                                          llvm::function_ref<bool(const std::string&, std::uint64_t)> isCurrent);

}  // namespace belay::tool
