#include "tool/explain/example.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace belay::tool {
namespace {

using llvm::StringRef;

struct Source {
  std::string_view name;
  std::string_view text;
};

constexpr Source kSources[] = {
#include "kind_examples.inc"
};

constexpr const Source* sourceOf(std::string_view stem) {
  for (const Source& source : kSources) {
    if (source.name.substr(0, source.name.find('.')) == stem) return &source;
  }
  return nullptr;
}

static_assert(std::ranges::all_of(abi::kKinds,
                                  [](const abi::KindInfo& kind) { return sourceOf(kind.name) != nullptr; }),
              "each kind needs a file in examples/kinds");

constexpr char kKept = ' ', kRemoved = '-', kAdded = '+';

struct Line {
  char change;
  StringRef text;
};

std::vector<Line> linesOf(StringRef program) {
  std::vector<Line> lines;
  char change = kKept;
  for (const StringRef text : llvm::split(program.trim(), '\n')) {
    if (text == "#ifndef MENDED") {
      change = kRemoved;
    } else if (text == "#ifdef MENDED" || text == "#else") {
      change = kAdded;
    } else if (text == "#endif") {
      change = kKept;
    } else {
      lines.push_back({change, text});
    }
  }
  return lines;
}

constexpr StringRef kMark = "  // expect: ";

std::string faultyText(llvm::ArrayRef<Line> lines) {
  std::string text;
  for (const Line& line : lines) {
    if (line.change == kAdded) continue;
    text += line.text.split(kMark).first.str() + (line.text.contains(kMark) ? "  // reported here\n" : "\n");
  }
  return text;
}

/// With a line of context on each side.
std::string fixOf(llvm::ArrayRef<Line> lines) {
  const auto changes = [lines](std::size_t index) { return index < lines.size() && lines[index].change != kKept; };
  std::string text;
  for (const auto [index, line] : llvm::enumerate(lines)) {
    if (line.text.empty() || !(changes(index - 1) || changes(index) || changes(index + 1))) continue;
    text += line.change + (" " + line.text.split(kMark).first.str()) + "\n";
  }
  return text;
}

}  // namespace

Example exampleOf(abi::Kind kind) {
  const Source& source = *sourceOf(abi::nameOf(kind));
  Example example{.summary = {},
                  .command = source.name.ends_with(".cpp") ? "belay-c++" : "belay-cc",
                  .files = {{std::string(source.name), {}}},
                  .fix = {}};
  StringRef program = source.text;
  while (program.consume_front("// ")) {
    StringRef comment;
    std::tie(comment, program) = program.split('\n');
    if (comment.consume_front("flags:")) {
      example.command += comment;
    } else if (comment.consume_front("with:")) {
      const Source& other = *sourceOf(llvm::sys::path::stem(comment));
      example.files.push_back({std::string(other.name), std::string(other.text)});
    } else {
      example.summary = comment;
    }
  }
  const std::vector<Line> lines = linesOf(program);
  example.files.front().text = faultyText(lines);
  example.fix = fixOf(lines);
  for (const Example::File& file : example.files) example.command += " " + file.name;
  example.command += " && ./a.out";
  return example;
}

}  // namespace belay::tool
