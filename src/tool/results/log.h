// The lines of a stored file, each with its checksum; see docs/results-format.md.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

namespace belay::tool {

struct LogLine {
  llvm::StringRef tag, body;
};

std::string logOf(llvm::ArrayRef<LogLine> lines);

/// Calls `visit` with each line that is whole, until it returns false. An error names the first line that is not.
llvm::Error readLog(llvm::StringRef text, llvm::function_ref<bool(const LogLine&)> visit);

/// The body of the first line with the tag.
llvm::Expected<std::string> readLine(const std::string& path, llvm::StringRef tag);

/// The file appears whole or not at all.
llvm::Error writeWhole(const std::string& path, llvm::StringRef contents);

}  // namespace belay::tool
