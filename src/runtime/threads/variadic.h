// What a thread knows about the `va_list`s of its checked variadic functions.
#pragma once

#include "abi/descriptors.h"
#include "runtime/platform/system.h"

namespace belay::runtime {

/// A `va_list`, as the x86-64 ABI lays it out.
struct VariadicCursor {
  static constexpr std::uint32_t kIntegersEnd = 48, kVectorsEnd = 176;

  std::uint32_t integerOffset = kIntegersEnd;
  std::uint32_t vectorOffset = kVectorsEnd;
  Address stack = 0;
  Address registers = 0;

  bool operator==(const VariadicCursor&) const = default;

  /// Steps over an argument as `va_arg` does, and returns where it is.
  Address take(abi::ValueType type) {
    const bool isFloating = type.kind == abi::ValueClass::Floating;
    if (!isFloating && integerOffset < kIntegersEnd) return registers + (integerOffset += 8) - 8;
    if (isFloating && type.size == 8 && vectorOffset < kVectorsEnd) return registers + (vectorOffset += 16) - 16;
    const std::uint64_t size = type.size > 8 ? 16 : 8;
    stack = roundUp(stack, size) + size;
    return stack - size;
  }
};

struct StartedList {
  VariadicCursor start;
  const abi::Rest* rest;
  Address frame;          ///< 0 once the function has returned.
  Address returnAddress;  ///< Tells the frame from a later one, after a jump or an exception.
};

}  // namespace belay::runtime
