// The steps in the life of a finding's block.
#pragma once

#include <string>
#include <vector>

#include "tool/finding/finding.h"

namespace belay::tool {

struct Step {
  std::string what;  ///< Such as "the block was freed here".
  Frame place;
  Stack stack;  ///< Empty for a step that is known from the source alone.
};

/// Oldest first.
std::vector<Step> historyOf(const Finding& finding);

}  // namespace belay::tool
