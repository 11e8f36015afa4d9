// A stack cut down to the lines that a reader needs.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string>
#include <vector>

#include "tool/finding/frame.h"

namespace belay::tool {

/// Up to `main` or the thread's own function.
llvm::ArrayRef<Frame> withoutStartUp(llvm::ArrayRef<Frame> frames);

/// Ends at `main` or the thread's own function. A run of library frames, or a recursion, takes one line.
std::vector<std::string> shortStack(const Stack& stack, std::size_t mostLines);

}  // namespace belay::tool
