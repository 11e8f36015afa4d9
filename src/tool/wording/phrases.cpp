#include "tool/wording/phrases.h"

#include <llvm/ADT/StringExtras.h>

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

std::string threadName(std::uint64_t thread) {
  return thread == 1 ? "the main thread" : "thread " + std::to_string(thread);
}

llvm::StringRef declaredName(const Block& block) {
  return block.declared && block.storage != Storage::Alloca ? llvm::StringRef(block.declared->text) : llvm::StringRef();
}

std::string blockName(const Block& block) {
  const std::string noun = nounOf(block.storage).str();
  const llvm::StringRef name = declaredName(block);
  return name.empty() ? "a " + noun : "the " + noun + " " + code(name);
}

}  // namespace belay::tool
