// The commands of `belay`. Each writes to standard output and returns the exit status.
#pragma once

#include <string>

namespace belay::tool {

/// Answers the record on standard input with its fingerprint and report.
int renderRecord(bool color);

/// Prints the settings of a belay.toml as `name=value` lines, or else its first error.
int printOptionsFile(const std::string& path);

}  // namespace belay::tool
