// A finding as a results folder keeps it: with all that a report needs where there is no binary and no source.
#pragma once

#include <llvm/Support/Error.h>

#include "tool/text/snippets.h"

namespace belay::tool {

struct Entry {
  Finding finding;
  Snippets sources;
  std::string root;  ///< What the paths of the user's files are shown relative to.
  bool isInRepository = false;
  bool wasSuppressed = false;

  [[nodiscard]] std::string pathOf(const Frame& frame) const;
};

struct Process {
  std::string host;
  std::uint64_t pid = 0;
  std::uint64_t started = 0;
  std::string command;

  /// Such as "./server (pid 12 on alpha)".
  [[nodiscard]] std::string name() const;
};

/// For a finding that has been symbolized. Reads this machine's sources.
Entry entryOf(Finding finding);

/// The same after lines have moved or the code was rebuilt elsewhere. Faults that read alike in one function share it.
std::uint64_t lastingFingerprintOf(const Finding& finding);

std::string hexOf(std::uint64_t hash);

/// A hash that is the same for entries that a report need not tell apart, a space, and the JSON.
std::string encode(const Entry& entry);

llvm::Expected<Entry> parseEntry(llvm::StringRef json);
llvm::Expected<Process> parseProcess(llvm::StringRef json);

}  // namespace belay::tool
