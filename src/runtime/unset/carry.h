// Unset bits on the move: through registers, through calls, and in copies of memory.
#pragma once

#include "runtime/unset/holder.h"

namespace belay::runtime {

/// To be called before the bytes themselves are copied. The ranges may overlap.
[[clang::preserve_all]] void copyState(Provenance ofTo, Address to, Provenance ofFrom, Address from,
                                       std::uint64_t size);

/// The unset bits of up to eight bytes that are loaded, and where they are from if there are any.
std::uint64_t loadState(Provenance holder, Range bytes, std::uint32_t flags, UnsetSource& source);

/// Where a value in the frame is from; see `abi::kTagCount`.
UnsetSource sourceOf(std::uint32_t tags, const abi::Variable* variable, Address frame);

/// An unset pointer is the pattern, which no pointer is. It may have had a number written over its low half.
inline std::uint64_t unsetBitsOfPointer(Address value) {
  if (value >> 32 != abi::kFillPattern) return 0;
  return UINT64_MAX << (static_cast<std::uint32_t>(value) == abi::kFillPattern ? 0 : 32);
}

}  // namespace belay::runtime
