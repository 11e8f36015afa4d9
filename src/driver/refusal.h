// The builds that Clang accepts and Belay cannot check.
#pragma once

#include <llvm/Option/ArgList.h>

#include <optional>
#include <string>

namespace belay::driver {

/// A message that names the flag at fault, if there is one.
std::optional<std::string> findRefusal(const llvm::opt::ArgList& args);

bool sanitizerIsOn(const llvm::opt::ArgList& args, llvm::StringRef name);

}  // namespace belay::driver
