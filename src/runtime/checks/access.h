// The exact verdict on one access.
#pragma once

#include "runtime/findings/finding.h"

namespace belay::runtime {

/// What is wrong with touching these bytes through a pointer with this provenance, if anything.
/// The caller adds where and how.
std::optional<Finding> judgeAccess(Provenance provenance, Address address, std::uint64_t size, CallPoint caller);

/// Reports the finding, and remembers that a signal from the same bytes needs no report of its own.
void reportAccess(const Finding& finding);

/// Makes an access's finding that of a library call's argument.
void blameArgument(Finding& finding, unsigned number);

inline std::string_view operationName(bool write) { return write ? "write" : "read"; }

}  // namespace belay::runtime
