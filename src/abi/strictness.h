// What the compiler and the runtime agree on about the strict level.
#pragma once

#include "abi/descriptors.h"
#include "abi/layout.h"

namespace belay::abi {

/// How to print a value that comes as two words. A floating value is the bits of a `double` in the low one.
enum class Notation : std::uint8_t { None, Signed, Unsigned, Floating };

}  // namespace belay::abi

// See entry_points.h. The first text of each remark starts the headline.
#define BELAY_STRICT_ENTRY_POINTS(ENTRY)                                                                        \
  /* The two values stand between the remark's texts. `notations` has a byte for each. */                       \
  ENTRY(badArithmetic, void, const Remark* remark, std::uint32_t notations, std::uint64_t firstLow,             \
        std::uint64_t firstHigh, std::uint64_t secondLow, std::uint64_t secondHigh)                             \
  ENTRY(relatePointers, void, const Remark* remark, Address left, Provenance ofLeft, Address right,             \
        Provenance ofRight)                                                                                     \
  /* Whether the pointer, made from `base` or else from 0, is a new stray. An access may yet take the blame. */ \
  ENTRY(suspectStray, std::uint32_t, Address value, Provenance provenance, Address base)                        \
  ENTRY(reportStray, void, const Remark* remark, Address value, Provenance provenance)                          \
  /* `object`, with this virtual table, must lie `offset` bytes into the class that the second text names. */   \
  ENTRY(checkClass, void, const Remark* remark, Address object, Provenance provenance, Address table,           \
        std::int64_t offset)
