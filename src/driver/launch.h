// Replaces this process with Clang, so that its streams, signals and exit status are the user's.
#pragma once

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace belay::driver {

/// Returns only on failure.
llvm::Error becomeClang(const char* clang, const std::vector<std::string>& arguments);

}  // namespace belay::driver
