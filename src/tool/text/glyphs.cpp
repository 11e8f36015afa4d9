#include "tool/text/glyphs.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Unicode.h>

namespace belay::tool {
namespace {

// These reorder the text around them, so a report could seem to say something else.
bool changesDirection(llvm::StringRef character) {
  return (character >= "\xe2\x80\xaa" && character <= "\xe2\x80\xae") ||
         (character >= "\xe2\x81\xa6" && character <= "\xe2\x81\xa9");
}

}  // namespace

Glyph takeGlyph(llvm::StringRef& text) {
  const llvm::StringRef character = text.take_front(llvm::getNumBytesForUTF8(text.front()));
  const bool legal = llvm::isLegalUTF8Sequence(character.bytes_begin(), character.bytes_end());
  const int width = legal && !changesDirection(character) ? llvm::sys::unicode::columnWidthUTF8(character) : -1;
  text = text.drop_front(width < 0 ? 1 : character.size());
  if (width >= 0) return {.shown = character.str(), .width = static_cast<std::size_t>(width)};
  return {.shown = "\\x" + llvm::toHex(character.take_front(), /*LowerCase=*/true), .width = 4};
}

std::string printable(llvm::StringRef text) {
  std::string shown;
  while (!text.empty()) shown += text.consume_front("\t") ? " " : takeGlyph(text).shown;
  return shown;
}

}  // namespace belay::tool
