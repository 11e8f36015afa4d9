// The commands of `belay`. Each writes to standard output and returns the exit status.
#pragma once

#include <string>

namespace belay::tool {

inline constexpr int kUsageError = 2;

int listKinds();

/// Takes the name as a finding has it too: `[belay:KIND]`, with or without the brackets.
int explainKind(const std::string& name);

/// Prints docs/kinds.md.
int printKindsPage();

/// Answers the record on standard input with its fingerprint and report.
int renderRecord(bool color);

/// Prints the settings of a belay.toml as `name=value` lines, or else its first error.
int printOptionsFile(const std::string& path);

}  // namespace belay::tool
