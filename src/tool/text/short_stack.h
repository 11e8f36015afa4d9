// A stack cut down to the lines that a reader needs.
#pragma once

#include <string>
#include <vector>

#include "tool/finding/frame.h"

namespace belay::tool {

/// Ends at `main` or the thread's own function. A run of library frames, or a recursion, takes one line.
std::vector<std::string> shortStack(const Stack& stack, std::size_t mostLines);

}  // namespace belay::tool
