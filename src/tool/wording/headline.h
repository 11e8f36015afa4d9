// The one sentence that says what went wrong, in the source's terms.
#pragma once

#include <string>

#include "tool/finding/finding.h"

namespace belay::tool {

/// Such as "read of `n->next` after its block was freed", without the place or the kind.
std::string headlineOf(const Finding& finding);

}  // namespace belay::tool
