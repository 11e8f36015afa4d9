#include "tool/text/report.h"

#include <llvm/Support/FormatVariadic.h>

#include "tool/finding/place.h"
#include "tool/finding/record.h"
#include "tool/text/diagram.h"
#include "tool/text/excerpt.h"
#include "tool/text/glyphs.h"
#include "tool/text/short_stack.h"
#include "tool/wording/headline.h"
#include "tool/wording/history.h"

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
  Printer(const Snippets& sources, bool color, llvm::raw_ostream& out) : sources_(sources), color_(color), out_(out) {}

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

  void section(const Section& part) {
    const auto& [label, lines] = part;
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
    const Snippet* snippet = snippetAt(sources_, place);
    if (snippet == nullptr) return;
    const Excerpt found = excerptOf(snippet->lines[place.line - snippet->first], place);
    const std::string number = llvm::formatv("{0,6}", place.line);
    out_ << paint(kMargin, number + " |");
    endLine(found.line.empty() ? "" : " " + found.line);
    if (found.marks.empty()) return;
    out_ << paint(kMargin, std::string(number.size(), ' ') + " |") << ' ' << paint(rendition, found.marks) << '\n';
  }

  const Snippets& sources_;
  bool color_;
  llvm::raw_ostream& out_;
};

}  // namespace

void printReport(const Finding& finding, const Snippets& sources, bool color, llvm::raw_ostream& out,
                 llvm::ArrayRef<Section> last) {
  Printer printer(sources, color, out);
  if (finding.isNote) {
    printer.note(placeOf(finding.stack), headlineOf(finding));
  } else {
    printer.error(placeOf(finding.stack), headlineOf(finding), finding.kind);
  }
  const Details details = detailsOf(finding);
  printer.section(details.event);
  printer.section(details.cycle);
  if (finding.kind != abi::Kind::DeclConflict) printer.section({"stack", shortStack(finding.stack, kFaultStackLines)});
  printer.section(details.block);
  if (const auto geometry = geometryOf(finding); geometry && finding.kind == abi::Kind::OutOfBounds) {
    printer.section({"", drawDiagram(*geometry, nameOf(finding.operation))});
  }
  printer.section(details.advice);
  for (const Step& step : historyOf(finding)) {
    printer.note(step.place, step.what);
    printer.section({"stack", shortStack(step.stack, kHistoryStackLines)});
  }
  for (const Section& section : last) printer.section(section);
  out << '\n';
}

}  // namespace belay::tool
