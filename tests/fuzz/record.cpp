// Any record that parses gives a report with one headline and no control characters.
// The input is a record, then optionally a form feed and the text of the source files.
#include "tool/finding/record.h"

#include <llvm/ADT/StringExtras.h>

#include "require.h"
#include "tool/symbols/names.h"
#include "tool/text/report.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace belay::tool;
  const auto [record, source] = llvm::StringRef(reinterpret_cast<const char*>(data), size).split('\f');
  llvm::Expected<Finding> finding = parseRecord(record);
  if (!finding) {
    require(!llvm::toString(finding.takeError()).empty(), "a refusal has a message");
    return 0;
  }
  for (Frame& frame : finding->stack) frame.function = shortenName(frame.function);

  llvm::vfs::InMemoryFileSystem sources;
  for (const char* name : {"a.c", "a.cpp"}) sources.addFile(name, 0, llvm::MemoryBuffer::getMemBufferCopy(source));
  std::string report;
  llvm::raw_string_ostream out(report);
  printReport(*finding, snippetsOf(*finding, sources), /*color=*/false, out);

  const std::string tag = " [belay:" + std::string(belay::abi::nameOf(finding->kind)) + "]\n";
  require(report.find(tag) + tag.size() == report.find('\n') + 1, "the first line ends with the kind");
  require(llvm::StringRef(report).count(tag) == 1, "no other line does");
  require(llvm::none_of(report, [](unsigned char byte) { return byte < ' ' && byte != '\n'; }), "nothing is raw");
  return 0;
}
