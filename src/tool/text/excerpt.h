// A source line, fitted to a terminal, with the marks that go under it.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

#include "tool/finding/frame.h"

namespace belay::tool {

struct Excerpt {
  std::string line;
  std::string marks;  ///< Empty where the place has no column on that line.
};

/// Underlines the place's text if the line has it at that column, and otherwise puts a caret there.
/// Nothing where `source`, a whole file, lacks the line.
std::optional<Excerpt> excerptOf(llvm::StringRef source, const Frame& place);

}  // namespace belay::tool
