#include "tool/results/entry.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include "tool/finding/place.h"
#include "tool/finding/schema.h"
#include "tool/results/repository.h"

namespace belay::tool {

using llvm::StringRef;

// NOLINTBEGIN(misc-use-internal-linkage): they are found by their arguments' namespace
bool fields(Snippet& snippet, const auto& field) {
  return field("path", snippet.path) && field("first", snippet.first) && field("lines", snippet.lines) &&
         field("file_hash", snippet.fileHash);
}

bool fields(Entry& entry, const auto& field) {
  return field.required("finding", entry.finding) && field("sources", entry.sources) && field("root", entry.root) &&
         field("in_repository", entry.isInRepository) && field("suppressed", entry.wasSuppressed);
}

bool fields(Process& process, const auto& field) {
  return field("host", process.host) && field("pid", process.pid) && field("started", process.started) &&
         field("command", process.command);
}
// NOLINTEND(misc-use-internal-linkage)

namespace {

/// Whether a function is inlined decides how much of its name is known, and a lambda's may have a path and a line.
std::string bareName(StringRef function) {
  std::string name;
  int depth = 0;
  for (const char letter : function) {
    if (letter == '<' || letter == '(') ++depth;
    if (depth == 0 && letter == ':') name.clear();
    if (depth == 0 && letter != ':') name += letter;
    if (depth > 0 && (letter == '>' || letter == ')')) --depth;
  }
  return name;
}

std::string lastingPlace(const Frame& place) {
  std::string text = place.text;
  std::erase_if(text, llvm::isSpace);
  const bool hasOnlyAddress = !place.hasLine() && place.function.empty();
  return llvm::formatv("{0}\n{1}\n{2}\n", llvm::sys::path::filename(place.hasLine() ? place.file.name : place.module),
                       bareName(place.function), hasOnlyAddress ? std::to_string(place.offset) : text);
}

}  // namespace

std::string Entry::pathOf(const Frame& frame) const {
  return frame.hasLine() ? relativeTo(root, frame.file.normalPath()).str() : "";
}

std::string Process::name() const { return llvm::formatv("{0} (pid {1} on {2})", command, pid, host); }

Entry entryOf(Finding finding) {
  Entry entry{.finding = std::move(finding)};
  entry.sources = snippetsOf(entry.finding, *llvm::vfs::getRealFileSystem());
  const SourceFile& file = placeOf(entry.finding.stack).file;
  entry.root = repositoryOf(file.normalPath());
  entry.isInRepository = !entry.root.empty();
  if (!entry.isInRepository) entry.root = commonFolder(file.directory, file.normalPath());
  return entry;
}

std::uint64_t lastingFingerprintOf(const Finding& finding) {
  return llvm::xxh3_64bits(std::string(abi::nameOf(finding.kind)) + "\n" + lastingPlace(placeOf(finding.stack)) +
                           (finding.related ? lastingPlace(*finding.related) : "") +
                           (finding.loss ? finding.loss->pointer : ""));
}

std::string hexOf(std::uint64_t hash) { return llvm::utohexstr(hash, /*LowerCase=*/true, 16); }

std::string encode(const Entry& entry) {
  const Finding& finding = entry.finding;
  std::string way = llvm::formatv("{0} {1} {2}", lastingFingerprintOf(finding), entry.wasSuppressed, entry.root);
  for (const Snippet& snippet : entry.sources) way += llvm::formatv(" {0}", snippet.fileHash);
  const Stack none;
  const Stack& allocation = finding.block && finding.block->allocated ? finding.block->allocated->stack : none;
  for (const Frame& frame : llvm::concat<const Frame>(finding.stack, allocation)) {
    way += llvm::formatv("\n{0} {1} {2} {3}", frame.function, frame.file.normalPath(), frame.line, frame.module);
  }
  return hexOf(llvm::xxh3_64bits(way)) + " " + toJson(entry);
}

llvm::Expected<Entry> parseEntry(StringRef json) { return fromJson<Entry>(json, "entry"); }

llvm::Expected<Process> parseProcess(StringRef json) { return fromJson<Process>(json, "process"); }

}  // namespace belay::tool
