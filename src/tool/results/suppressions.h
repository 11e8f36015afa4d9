// Findings that the user has chosen not to see; see docs/suppressions.md.
#pragma once

#include "tool/finding/finding.h"

#include <llvm/ADT/StringRef.h>

namespace belay::tool {

/// Each member that is not empty must match.
struct Suppression {
  std::string kind, file, function, library, fingerprint;
  std::vector<std::string> stack;
  std::string reason;
  std::uint32_t line = 0;  ///< In its file.

  [[nodiscard]] bool matches(const Finding& finding) const;
};

/// `*` stands for any text and `?` for any byte.
bool matchesWildcards(llvm::StringRef pattern, llvm::StringRef text);

}  // namespace belay::tool
