// What a report says below its headline, as sentences that any output format can lay out.
#pragma once

#include <string>
#include <vector>

#include "tool/finding/finding.h"

namespace belay::tool {

/// The operation, its size, address and thread; then any library argument and why the address is unusable.
std::vector<std::string> describeAccess(const Finding& finding);

/// The block and member, and where the access lies against them. Empty where the finding has neither.
std::vector<std::string> describeBlock(const Finding& finding);

/// The usual cause, where the finding points to one. Otherwise empty.
std::string adviceFor(const Finding& finding);

}  // namespace belay::tool
