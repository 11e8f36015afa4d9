// A source line, fitted to a terminal, with the marks that go under it.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <array>
#include <string>

#include "tool/finding/frame.h"

namespace belay::tool {

struct Excerpt {
  std::string line;
  std::string marks;  ///< Empty where the place has no column on that line.
};

/// Underlines the place's text if the line has it at that column, and otherwise puts a caret there.
Excerpt excerptOf(llvm::StringRef line, const Frame& place);

/// The same line in three parts, for a page to show: before, in and after the mark.
std::array<std::string, 3> partsOf(llvm::StringRef line, const Frame& place);

}  // namespace belay::tool
