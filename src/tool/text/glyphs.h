// Makes any bytes safe to show on a terminal, and measures them.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstddef>
#include <string>

namespace belay::tool {

struct Glyph {
  std::string shown;
  std::size_t width;  ///< In terminal columns.
};

/// Removes the first character from `text`, which is not empty. Control characters and bad UTF-8 show as `\xNN`.
Glyph takeGlyph(llvm::StringRef& text);

std::string printable(llvm::StringRef text);

}  // namespace belay::tool
