// Which lines ran, from the counts and the maps of Clang's source-based coverage.
#pragma once

#include <map>

#include "tool/results/folders.h"

namespace belay::tool {

struct CoveredFile {
  std::string path;
  std::string name;  ///< Relative to its repository, or else to the folder that holds all such files.
  std::string text;
  std::map<std::uint32_t, std::uint64_t> lines;                              ///< The count of each that has code.
  std::map<std::pair<std::uint32_t, std::string>, std::uint64_t> functions;  ///< By line and symbol.

  [[nodiscard]] std::size_t linesReached() const;

  /// The first and last of each run of lines that were never reached.
  [[nodiscard]] std::vector<std::pair<std::uint32_t, std::uint32_t>> gaps() const;
};

/// In the order of their names.
std::vector<CoveredFile> readCoverage(const Folders& folders);

/// Stores a module's map and its sources, in files that start with `stem`.
llvm::Error keepCoverage(const std::string& module, const std::string& stem);

}  // namespace belay::tool
