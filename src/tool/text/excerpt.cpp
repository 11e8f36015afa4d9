#include "tool/text/excerpt.h"

#include <algorithm>
#include <vector>

#include "tool/text/glyphs.h"

namespace belay::tool {
namespace {

constexpr std::size_t kTabStop = 4;
constexpr std::size_t kWindow = 110;  // The columns shown of a long line,
constexpr std::size_t kLeadIn = 30;   // of which this many precede the expression.
constexpr llvm::StringLiteral kByteOrderMark = "\xef\xbb\xbf";
constexpr llvm::StringLiteral kEllipsis = "...";

struct Cell {
  Glyph glyph;
  std::size_t column;
  bool marked;
};

/// How many bytes of `rest`, the line from the place's column on, belong to the expression.
std::size_t markedLength(llvm::StringRef rest, llvm::StringRef text) {
  const bool continuesBelow = text.starts_with(rest);
  return !text.empty() && (rest.starts_with(text) || continuesBelow) ? text.size() : 1;
}

std::vector<Cell> layOut(llvm::StringRef line, const Frame& place) {
  const std::size_t first = place.column == 0 ? line.size() : place.column - 1;
  const std::size_t last = first + markedLength(line.substr(first), place.text);
  std::vector<Cell> cells;
  llvm::StringRef rest = line;
  rest.consume_front(kByteOrderMark);  // Clang's columns count its bytes.
  for (std::size_t column = 0; !rest.empty(); column += cells.back().glyph.width) {
    const std::size_t position = line.size() - rest.size();
    const std::size_t toStop = kTabStop - (column % kTabStop);
    Glyph glyph =
        rest.consume_front("\t") ? Glyph{.shown = std::string(toStop, ' '), .width = toStop} : takeGlyph(rest);
    cells.push_back({.glyph = std::move(glyph), .column = column, .marked = position >= first && position < last});
  }
  return cells;
}

std::size_t windowStart(const std::vector<Cell>& cells) {
  const auto marked = std::ranges::find_if(cells, &Cell::marked);
  if (marked == cells.end() || cells.back().column < kWindow || marked->column <= kLeadIn) return 0;
  return std::min(marked->column - kLeadIn, cells.back().column + 1 - kWindow);
}

}  // namespace

std::array<std::string, 3> partsOf(llvm::StringRef line, const Frame& place) {
  std::array<std::string, 3> parts;
  for (const Cell& cell : layOut(line, place)) {
    const std::size_t unmarked = parts[1].empty() ? 0 : 2;
    parts[cell.marked ? 1 : unmarked] += cell.glyph.shown;
  }
  return parts;
}

Excerpt excerptOf(llvm::StringRef line, const Frame& place) {
  const std::vector<Cell> cells = layOut(line, place);
  const std::size_t start = windowStart(cells);

  Excerpt excerpt;
  if (start > 0) excerpt = {.line = kEllipsis.str(), .marks = std::string(kEllipsis.size(), ' ')};
  for (const Cell& cell : cells) {
    if (cell.column < start) continue;
    if (cell.column >= start + kWindow) {
      excerpt.line += kEllipsis;
      break;
    }
    excerpt.line += cell.glyph.shown;
    excerpt.marks.append(cell.glyph.width, cell.marked ? '^' : ' ');
  }
  excerpt.marks.erase(excerpt.marks.find_last_not_of(' ') + 1);
  return excerpt;
}

}  // namespace belay::tool
