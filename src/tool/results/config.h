// belay.toml: run-time options and suppressions.
#pragma once

#include <llvm/Support/Error.h>

#include "tool/results/suppressions.h"

namespace belay::tool {

struct Config {
  std::vector<std::pair<std::string, std::string>> settings;  ///< As `BELAY_OPTIONS` would spell them.
  std::vector<Suppression> suppressions;
};

/// An error is in a compiler's form, with `path` and the line. Relative paths are taken from that file's folder.
llvm::Expected<Config> parseConfig(llvm::StringRef text, const std::string& path);
llvm::Expected<Config> readConfig(const std::string& path);

/// As a table to add to the file.
std::string toToml(const Suppression& suppression);

}  // namespace belay::tool
