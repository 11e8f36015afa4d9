#include "tool/text/diagram.h"

#include <map>

namespace belay::tool {
namespace {

constexpr std::size_t kLabelWidth = 8;
constexpr std::size_t kSegmentWidth = 10;

struct Bar {
  llvm::StringRef label;
  Span span;
  char fill;
};

}  // namespace

std::vector<std::string> drawDiagram(const Geometry& geometry, llvm::StringRef accessLabel) {
  std::vector<Bar> bars;
  if (geometry.block) bars.push_back({.label = "block", .span = *geometry.block, .fill = '-'});
  if (geometry.member) bars.push_back({.label = "array", .span = *geometry.member, .fill = '-'});
  bars.push_back({.label = accessLabel, .span = geometry.access, .fill = '^'});

  std::map<std::int64_t, std::size_t> columns;
  for (const Bar& bar : bars) columns.insert({{bar.span.begin, 0}, {bar.span.end, 0}});
  std::string ruler = "offset";
  std::size_t next = kLabelWidth;
  for (auto& [offset, column] : columns) {
    column = next;
    ruler.resize(column, ' ');
    ruler += std::to_string(offset);
    next = std::max(column + kSegmentWidth, ruler.size() + 2);
  }

  std::vector lines{ruler};
  for (const Bar& bar : bars) {
    std::string line = bar.label.str();
    line.resize(columns[bar.span.begin], ' ');
    line += '|';
    line.resize(columns[bar.span.end], bar.fill);
    lines.push_back(line + '|');
  }
  return lines;
}

}  // namespace belay::tool
