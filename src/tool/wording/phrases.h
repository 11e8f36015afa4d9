// The small pieces that headlines and details share.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <string>

#include "tool/finding/finding.h"

namespace belay::tool {

/// Source text in backquotes, on one line and of bounded length.
std::string code(llvm::StringRef text);

/// Such as "1 byte" or "3 elements".
std::string counted(std::uint64_t count, llvm::StringRef noun);

inline std::string bytes(std::uint64_t count) { return counted(count, "byte"); }

/// "the main thread" or "thread 2".
std::string threadName(std::uint64_t thread);

/// The name that a block was declared with, or nothing.
llvm::StringRef declaredName(const Block& block);

/// Such as "the local `buffer`" or "a heap block".
std::string blockName(const Block& block);

/// "freed", or what ends a block of another sort.
const char* releaseVerb(const std::optional<Block>& block);

}  // namespace belay::tool
