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

/// Such as "1.5 MiB".
std::string amount(std::uint64_t count);

/// For a misspelt name. One that has the given one in it is nearer than any other.
llvm::StringRef nearestName(llvm::StringRef given, const auto& names) {
  const auto distance = [given](llvm::StringRef name) {
    return std::pair(!name.contains_insensitive(given), name.edit_distance_insensitive(given));
  };
  return *std::min_element(names.begin(), names.end(),
                           [&](llvm::StringRef one, llvm::StringRef other) { return distance(one) < distance(other); });
}

/// "the main thread" or "thread 2".
std::string threadName(std::uint64_t thread);

/// The name that a block was declared with, or nothing.
llvm::StringRef declaredName(const Block& block);

/// Such as "the local `buffer`" or "a heap block".
std::string blockName(const Block& block);

/// "freed", or what ends a block of another sort.
const char* releaseVerb(const std::optional<Block>& block);

}  // namespace belay::tool
