// Draws an overflow. Offsets are in order but not to scale, so a miss by one byte shows as well as one by a million.
//
//     offset  0         8         12        24
//     block   |-----------------------------|
//     array   |---------|
//     write             |^^^^^^^^^|
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

#include "tool/finding/geometry.h"

namespace belay::tool {

std::vector<std::string> drawDiagram(const Geometry& geometry, llvm::StringRef accessLabel);

}  // namespace belay::tool
