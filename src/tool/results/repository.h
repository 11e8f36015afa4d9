// Paths that are the same in every checkout.
#pragma once

#include <llvm/ADT/StringRef.h>

#include "tool/finding/frame.h"

namespace belay::tool {

/// The top of the working copy that holds the file; empty if there is none.
std::string repositoryOf(llvm::StringRef path);

/// The deepest folder that holds both; empty for `/`.
std::string commonFolder(llvm::StringRef folder, llvm::StringRef path);

/// The path as it is, where `root` is empty or does not hold it.
llvm::StringRef relativeTo(llvm::StringRef root, llvm::StringRef path);

/// Without `.` and `..`. Empty stays empty.
std::string absolutePath(llvm::StringRef path);

}  // namespace belay::tool
