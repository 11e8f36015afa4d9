// Unset bits on the move: through registers, through calls, and in copies of memory.
#pragma once

#include "runtime/unset/holder.h"

namespace belay::runtime {

/// To be called before the bytes themselves are copied. The ranges may overlap.
[[clang::preserve_most]] void copyState(Provenance ofTo, Address to, Provenance ofFrom, Address from,
                                        std::uint64_t size);

}  // namespace belay::runtime
