#include "tool/text/report.h"

#include <llvm/Support/FormatVariadic.h>

#include "tool/finding/place.h"
#include "tool/finding/record.h"
#include "tool/text/diagram.h"
#include "tool/text/excerpt.h"
#include "tool/text/glyphs.h"
#include "tool/text/short_stack.h"
#include "tool/wording/details.h"
#include "tool/wording/headline.h"
#include "tool/wording/history.h"
#include "tool/wording/leaks.h"

namespace belay::tool {
namespace {

constexpr std::size_t kFaultStackLines = 12;
constexpr std::size_t kHistoryStackLines = 6;

// ANSI graphic renditions.
constexpr llvm::StringLiteral kStrong = "1";
constexpr llvm::StringLiteral kError = "1;31";
constexpr llvm::StringLiteral kNote = "1;36";
constexpr llvm::StringLiteral kMargin = "1;34";

class Printer {
 public:
  Printer(llvm::vfs::FileSystem& sources, bool color, llvm::raw_ostream& out)
      : sources_(sources), color_(color), out_(out) {}

  void error(const Frame& place, const std::string& message, abi::Kind kind) {
    out_ << paint(kStrong, place.location() + ":") << ' ' << paint(kError, "error:") << ' ' << paint(kStrong, message)
         << " [belay:" << abi::nameOf(kind) << "]\n";
    excerpt(place, kError);
  }

  void note(const Frame& place, const std::string& message) {
    out_ << paint(kStrong, place.location() + ":") << ' ' << paint(kNote, "note:") << ' ';
    endLine(printable(message));
    excerpt(place, kNote);
  }

  void section(llvm::StringRef label, llvm::ArrayRef<std::string> lines) {
    for (const std::string& line : lines) {
      const std::string margin = &line == lines.data() && !label.empty() ? label.str() + ":" : "";
      out_ << paint(kMargin, llvm::formatv("{0,8}", margin).str()) << ' ';
      endLine(printable(line));
    }
  }

 private:
  [[nodiscard]] std::string paint(llvm::StringRef rendition, llvm::StringRef text) const {
    return color_ ? llvm::formatv("\x1b[{0}m{1}\x1b[0m", rendition, printable(text)).str() : printable(text);
  }

  // Source code may quote a headline. The space keeps tools from counting that as a finding.
  void endLine(llvm::StringRef text) {
    out_ << text << (text.ends_with("]") && text.contains("[belay:") ? " \n" : "\n");
  }

  void excerpt(const Frame& place, llvm::StringRef rendition) {
    if (!place.hasLine()) return;
    // A program compiled from a pipe or a terminal names a file that would block.
    const auto status = sources_.status(place.file.path());
    if (!status || !status->isRegularFile()) return;
    const auto file = sources_.getBufferForFile(place.file.path());
    if (!file) return;
    const std::optional<Excerpt> found = excerptOf((*file)->getBuffer(), place);
    if (!found) return;
    const std::string number = llvm::formatv("{0,6}", place.line);
    out_ << paint(kMargin, number + " |");
    endLine(found->line.empty() ? "" : " " + found->line);
    if (found->marks.empty()) return;
    out_ << paint(kMargin, std::string(number.size(), ' ') + " |") << ' ' << paint(rendition, found->marks) << '\n';
  }

  llvm::vfs::FileSystem& sources_;
  bool color_;
  llvm::raw_ostream& out_;
};

}  // namespace

void printReport(const Finding& finding, llvm::vfs::FileSystem& sources, bool color, llvm::raw_ostream& out) {
  Printer printer(sources, color, out);
  if (finding.isNote) {
    printer.note(placeOf(finding.stack), headlineOf(finding));
  } else {
    printer.error(placeOf(finding.stack), headlineOf(finding), finding.kind);
  }
  if (finding.kind == abi::Kind::Leak) {
    printer.section("lost", describeLoss(finding));
    printer.section("cycle", describeCycle(finding));
  } else {
    printer.section(finding.kind == abi::Kind::FatalSignal ? "signal" : "access", describeAccess(finding));
  }
  if (finding.kind != abi::Kind::DeclConflict) printer.section("stack", shortStack(finding.stack, kFaultStackLines));
  printer.section(finding.kind == abi::Kind::Uninitialized ? "origin" : "block", describeBlock(finding));
  if (const auto geometry = geometryOf(finding); geometry && finding.kind == abi::Kind::OutOfBounds) {
    printer.section("", drawDiagram(*geometry, nameOf(finding.operation)));
  }
  if (const std::string advice = adviceFor(finding); !advice.empty()) printer.section("help", {advice});
  for (const Step& step : historyOf(finding)) {
    printer.note(step.place, step.what);
    printer.section("stack", shortStack(step.stack, kHistoryStackLines));
  }
  out << '\n';
}

}  // namespace belay::tool
