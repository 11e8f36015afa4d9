#include "tool/wording/phrases.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace belay::tool {
namespace {

constexpr std::size_t kLongestCode = 72;

llvm::StringRef nounOf(Storage storage) {
  switch (storage) {
    case Storage::Heap: return "heap block";
    case Storage::Local: return "local";
    case Storage::Parameter: return "parameter";
    case Storage::Temporary: return "temporary";
    case Storage::Alloca: return "block from `alloca`";
    case Storage::Global: return "global";
    case Storage::ThreadLocal: return "thread-local";
    case Storage::Literal: return "literal";
    case Storage::Piece: return "piece of a pool";
    case Storage::Mapping: return "mapping";
    case Storage::Segment: return "shared-memory segment";
    case Storage::ArgumentVectors: return "vectors `argv` and `envp`";
    case Storage::ArgumentStrings: return "argument and environment strings";
  }
  return "block";
}

bool continuesCharacter(char byte) { return (byte & 0xc0) == 0x80; }

}  // namespace

std::string code(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::SplitString(text, lines, "\r\n");
  std::string joined = llvm::join(llvm::map_range(lines, [](llvm::StringRef line) { return line.trim(); }), " ");
  if (joined.size() > kLongestCode) {
    std::size_t length = kLongestCode;
    while (length > 0 && continuesCharacter(joined[length])) --length;
    joined.replace(length, std::string::npos, "...");
  }
  return "`" + joined + "`";
}

std::string counted(std::uint64_t count, llvm::StringRef noun) {
  return std::to_string(count) + " " + noun.str() + (count == 1 ? "" : "s");
}

std::string amount(std::uint64_t count) {
  if (count < 1024) return bytes(count);
  const unsigned power = (std::bit_width(count) - 1) / 10;
  return llvm::formatv("{0:f1} {1}iB", static_cast<double>(count) / static_cast<double>(1ULL << (10 * power)),
                       " KMGTPE"[power]);
}

std::string threadName(std::uint64_t thread) {
  return thread == 1 ? "the main thread" : "thread " + std::to_string(thread);
}

llvm::StringRef declaredName(const Block& block) {
  const bool hasName = block.storage != Storage::Alloca && block.storage != Storage::Piece;
  return block.declared && hasName ? llvm::StringRef(block.declared->text) : llvm::StringRef();
}

const char* releaseVerb(const std::optional<Block>& block) {
  switch (block ? block->storage : Storage::Heap) {
    case Storage::Piece: return "given back to its pool";
    case Storage::Mapping: return "unmapped";
    case Storage::Segment: return "detached";
    default: return "freed";
  }
}

std::string blockName(const Block& block) {
  const std::string noun = nounOf(block.storage).str();
  const llvm::StringRef name = declaredName(block);
  if (block.storage >= Storage::ArgumentVectors) return "the " + noun;
  return name.empty() ? "a " + noun : "the " + noun + " " + code(name);
}

}  // namespace belay::tool
