#include "tool/text/excerpt.h"

#include <gtest/gtest.h>
#include "tool/text/snippets.h"

namespace belay::tool {
namespace {

std::string show(llvm::StringRef source, std::uint32_t line, std::uint32_t column, const char* text) {
  Frame place;
  place.line = line;
  place.column = column;
  place.text = text;
  const std::vector<std::string> lines = linesOf(source, line, line);
  if (lines.empty()) return "none";
  const Excerpt excerpt = excerptOf(lines.front(), place);
  return excerpt.line + "\n" + excerpt.marks;
}

TEST(Excerpt, UnderlinesOnlyTextThatIsThere) {
  EXPECT_EQ(show("x = a[i];", 1, 5, "a[i]"), "x = a[i];\n    ^^^^");
  EXPECT_EQ(show("x = AT(i);", 1, 5, "a[i]"), "x = AT(i);\n    ^");
  EXPECT_EQ(show("x = a[\n  i];", 1, 5, "a[\n  i]"), "x = a[\n    ^^");
  EXPECT_EQ(show("x;", 1, 50, "a[i]"), "x;\n");
}

TEST(Excerpt, CountsLinesAsClangDoes) {
  EXPECT_EQ(show("a\r\nb\rc\n\nd\r\n", 5, 1, "d"), "d\n^");
  EXPECT_EQ(show("a\n", 2, 1, ""), "none");
  EXPECT_EQ(show("", 1, 1, ""), "none");
}

TEST(Excerpt, AlignsMarksByDisplayWidth) {
  EXPECT_EQ(show("\tx\t*p", 1, 4, "*p"), "    x   *p\n        ^^");
  EXPECT_EQ(show("é 日本 *p", 1, 11, "*p"), "é 日本 *p\n       ^^");
  EXPECT_EQ(show("\xef\xbb\xbf*p", 1, 4, "*p"), "*p\n^^");
}

TEST(Excerpt, EscapesWhatATerminalWouldObey) {
  EXPECT_EQ(show("\x1b\xff*p\xe6", 1, 3, "*p"), "\\x1b\\xff*p\\xe6\n        ^^");
  EXPECT_EQ(show("\xe2\x80\xaa\xe2\x80\xac", 1, 0, ""), "\\xe2\\x80\\xaa\\xe2\\x80\\xac\n");
}

TEST(Excerpt, ShowsAWindowOfALongLine) {
  const std::string line = std::string(5000, 'a') + "*p" + std::string(5000, 'b');
  EXPECT_EQ(show(line, 1, 5001, "*p"),
            "..." + std::string(30, 'a') + "*p" + std::string(78, 'b') + "...\n" + std::string(33, ' ') + "^^");
}

}  // namespace
}  // namespace belay::tool
