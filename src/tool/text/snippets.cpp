#include "tool/text/snippets.h"

#include <llvm/Support/xxhash.h>

#include "tool/finding/place.h"
#include "tool/wording/history.h"

namespace belay::tool {
namespace {

constexpr std::uint32_t kContext = 3;
constexpr std::size_t kLongestLine = 32768;

void addSnippet(Snippets& snippets, const Frame& place, llvm::vfs::FileSystem& files) {
  const auto file = place.hasLine() ? readSource(place.file.path(), files) : nullptr;
  if (!file) return;
  Snippet snippet{.path = place.file.normalPath(), .first = place.line - std::min(place.line - 1, kContext)};
  snippet.lines = linesOf(file->getBuffer(), snippet.first, place.line + kContext);
  snippet.fileHash = llvm::xxh3_64bits(file->getBuffer());
  for (const auto [index, line] : llvm::enumerate(snippet.lines)) {
    line.resize(std::min(line.size(), snippet.first + index == place.line ? kLongestLine : 256));
  }
  snippets.push_back(std::move(snippet));
}

}  // namespace

std::vector<std::string> linesOf(llvm::StringRef source, std::uint32_t first, std::uint32_t last) {
  std::vector<std::string> lines;
  for (std::uint64_t number = 1; number <= last && !source.empty(); ++number) {
    const llvm::StringRef line = source.take_until([](char byte) { return byte == '\n' || byte == '\r'; });
    if (number >= first) lines.emplace_back(line.rtrim(" \t"));
    source = source.drop_front(line.size());
    source.consume_front("\r");
    source.consume_front("\n");
  }
  return lines;
}

std::unique_ptr<llvm::MemoryBuffer> readSource(const std::string& path, llvm::vfs::FileSystem& files) {
  const auto status = files.status(path);
  if (!status || !status->isRegularFile()) return nullptr;
  auto file = files.getBufferForFile(path);
  return file ? std::move(*file) : nullptr;
}

Snippets snippetsOf(const Finding& finding, llvm::vfs::FileSystem& files) {
  Snippets snippets;
  addSnippet(snippets, placeOf(finding.stack), files);
  for (const Step& step : historyOf(finding)) addSnippet(snippets, step.place, files);
  return snippets;
}

const Snippet* snippetAt(const Snippets& snippets, const Frame& place) {
  const Snippet* best = nullptr;
  for (const Snippet& snippet : snippets) {
    const std::uint32_t index = place.line - snippet.first;
    if (index < snippet.lines.size() && (best == nullptr || index == std::min(place.line - 1, kContext)) &&
        snippet.path == place.file.normalPath()) {
      best = &snippet;
    }
  }
  return best;
}

}  // namespace belay::tool
