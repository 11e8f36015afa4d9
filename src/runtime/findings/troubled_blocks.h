// Remembers which blocks have had a faulty pointer, so that one such pointer gives one finding however far it travels.
#pragma once

#include "runtime/findings/finding.h"

namespace belay::runtime {

enum class Trouble : std::uint8_t { None, Suspected, Reported };

/// A block starts afresh when it dies. Other blocks may push it out of the memory. Thread-safe and signal-safe.
Trouble troubleOf(const Block& block);
void setTrouble(const Block& block, Trouble trouble);

/// For every finding. It counts if it blames the pointer.
void noteTrouble(const Finding& finding);

}  // namespace belay::runtime
