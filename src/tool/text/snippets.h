// The lines of source that a finding quotes. They are stored with it.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include "tool/finding/finding.h"

namespace belay::tool {

struct Snippet {
  std::string path;  ///< As `SourceFile::normalPath`.
  std::uint32_t first = 0;
  std::vector<std::string> lines;
  std::uint64_t fileHash = 0;
};

using Snippets = std::vector<Snippet>;

/// Those that exist from `first` to `last`, counted from 1. Lines end as they do for Clang: at LF, CR or CRLF.
std::vector<std::string> linesOf(llvm::StringRef source, std::uint32_t first, std::uint32_t last);

/// Null for what is no regular file. A program compiled from a pipe or a terminal names one that would block.
std::unique_ptr<llvm::MemoryBuffer> readSource(const std::string& path, llvm::vfs::FileSystem& files);

/// A few lines around the finding's place and each step of its history.
Snippets snippetsOf(const Finding& finding, llvm::vfs::FileSystem& files);

/// One that has the place's line, or null.
const Snippet* snippetAt(const Snippets& snippets, const Frame& place);

}  // namespace belay::tool
