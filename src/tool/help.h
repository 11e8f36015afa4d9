// The part of `belay --help` that comes from the ABI's tables.
#pragma once

#include <string>

namespace belay::tool {

/// Lists the run-time options and the kinds of finding.
std::string referenceText();

}  // namespace belay::tool
