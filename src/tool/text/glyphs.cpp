#include "tool/text/glyphs.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Unicode.h>

namespace belay::tool {
namespace {

// These reorder the text around them, so a report could seem to say something else.
bool changesDirection(llvm::UTF32 point) {
  return (point >= 0x202a && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069);
}

}  // namespace

Glyph takeGlyph(llvm::StringRef& text) {
  if (llvm::isPrint(text.front())) return {.shown = {std::exchange(text, text.drop_front()).front()}, .width = 1};
  const llvm::UTF8* next = text.bytes_begin();
  llvm::UTF32 point = 0;
  const bool legal =
      llvm::convertUTF8Sequence(&next, text.bytes_end(), &point, llvm::strictConversion) == llvm::conversionOK;
  const llvm::StringRef character = text.take_front(legal ? next - text.bytes_begin() : 1);
  const int width = legal && !changesDirection(point) ? llvm::sys::unicode::columnWidthUTF8(character) : -1;
  text = text.drop_front(width < 0 ? 1 : character.size());
  if (width >= 0) return {.shown = character.str(), .width = static_cast<std::size_t>(width)};
  return {.shown = "\\x" + llvm::toHex(character.take_front(), /*LowerCase=*/true), .width = 4};
}

std::string printable(llvm::StringRef text) {
  std::string shown;
  for (;;) {
    const std::size_t plain =
        std::ranges::find_if_not(text, [](char byte) { return llvm::isPrint(byte); }) - text.begin();
    shown += text.take_front(plain);
    text = text.drop_front(plain);
    if (text.empty()) return shown;
    shown += text.consume_front("\t") ? " " : takeGlyph(text).shown;
  }
}

}  // namespace belay::tool
