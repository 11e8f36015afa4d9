// Clang's command line: the user's, with the plugin and the runtime added.
#pragma once

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

#include "abi/kinds.h"
#include "driver/checks.h"
#include "driver/invocation.h"

namespace belay::driver {

/// Clang's arguments. Fails where a part that this build needs is missing from the installation.
llvm::Expected<std::vector<std::string>> clangArguments(const Invocation& invocation, const Checks& checks);

}  // namespace belay::driver
