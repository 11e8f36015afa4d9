// Tells the user's code from the system's and Belay's, by paths and names.
#pragma once

#include <llvm/ADT/StringRef.h>

#include "tool/finding/frame.h"

namespace belay::tool {

Origin originOfModule(llvm::StringRef path);

/// Judges by the frame's file, or by its function where it has no file.
bool isInSystemHeader(const Frame& frame);

/// Whether a function in a statically linked program is one of the runtime's.
bool isRuntimeFunction(llvm::StringRef name);

}  // namespace belay::tool
