// What is said about lost blocks, and about those that the program or an option asks after.
#pragma once

#include <string>
#include <vector>

#include "tool/finding/finding.h"

namespace belay::tool {

std::string leakHeadline(const Finding& finding);

/// The totals.
std::vector<std::string> describeLoss(const Finding& finding);

/// Who points at whom.
std::vector<std::string> describeCycle(const Finding& finding);

/// Whether the finding's place is where its block was allocated.
bool standsOnAllocation(const Finding& finding);

}  // namespace belay::tool
