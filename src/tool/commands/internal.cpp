// The commands that the runtime runs. It reads their standard output only.
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/xxhash.h>

#include "abi/results.h"
#include "tool/commands/commands.h"
#include "tool/coverage/coverage.h"
#include "tool/finding/place.h"
#include "tool/finding/record.h"
#include "tool/heap/heaps.h"
#include "tool/results/config.h"
#include "tool/symbols/symbolizer.h"
#include "tool/text/glyphs.h"
#include "tool/text/report.h"

namespace belay::tool {
namespace {

int statusOf(llvm::Error error, llvm::StringRef prefix) {
  if (!error) return 0;
  llvm::outs() << prefix << printable(llvm::toString(std::move(error))) << '\n';
  return 1;
}

}  // namespace

int renderRecord(bool color, bool wantsEntry, const std::string& configPath) {
  const llvm::ExitOnError orExit("belay: error: cannot read the finding: ");
  const auto input = orExit(llvm::errorOrToExpected(llvm::MemoryBuffer::getSTDIN()));
  Finding finding = orExit(parseRecord(input->getBuffer()));
  Symbolizer symbolizer;
  symbolizer.symbolize(finding);
  Entry entry = entryOf(finding);
  // If the file has been spoilt since the program started, all is reported.
  const Config config =
      configPath.empty() ? Config() : llvm::expectedToOptional(readConfig(configPath)).value_or(Config());
  std::string matched;
  for (const Suppression& suppression : config.suppressions) {
    if (suppression.matches(finding)) matched += std::to_string(suppression.line) + " ";
  }
  entry.wasSuppressed = !matched.empty();
  // The runtime logs one finding for each fingerprint, and a report must learn of each suppression that is in use.
  llvm::outs() << hexOf(fingerprintOf(finding) ^ llvm::xxh3_64bits(matched))
               << (entry.wasSuppressed ? " suppressed\n" : "\n");
  if (wantsEntry) llvm::outs() << encode(entry) << '\n';
  printReport(finding, entry.sources, color, llvm::outs());
  return 0;
}

int printOptionsFile(const std::string& path) {
  llvm::Expected<Config> config = readConfig(path);
  if (!config) return statusOf(config.takeError(), "");
  abi::Suppressing suppressing = abi::Suppressing::Nothing;
  for (const Suppression& suppression : config->suppressions) {
    // A leak's allocation counts too, and a library's frames lie inside the user's call.
    const bool mayConcernOthers =
        !suppression.stack.empty() || !suppression.library.empty() ||
        (suppression.fingerprint.empty() && (suppression.kind.empty() || matchesWildcards(suppression.kind, "leak")));
    suppressing = std::max(suppressing, mayConcernOthers ? abi::Suppressing::ByCallers : abi::Suppressing::ByPlace);
  }
  llvm::outs() << static_cast<char>(suppressing) << '\n';
  for (const auto& [name, value] : config->settings) llvm::outs() << name << '=' << value << '\n';
  return 0;
}

int keepHeapProfile(const std::string& path) { return statusOf(keepHeap(path), ""); }

int keepCoverageMap(const std::string& module, const std::string& stem) {
  return statusOf(keepCoverage(module, stem), "belay: warning: cannot store the map for coverage: ");
}

}  // namespace belay::tool
