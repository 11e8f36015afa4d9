// How a *guard*, which is a test and its cold path in one statement of assembly, calls the runtime.
//
// The cold path pushes the arguments, last first, and calls the entry point's *stub*. The stack is aligned before the
// pushes, and the red zone is not in use. The stub takes the arguments off again, puts any result in r11, and keeps all
// other general and SSE registers.
//
// Cold paths lie outside their function, with no line or unwind table. So a call that may report is followed by a
// five-byte instruction that ends in the distance from its own end back to the guard's end, and stacks show that place.
#pragma once

#include "abi/layout.h"

/// The symbol of an entry point's stub.
#define BELAY_STUB_SYMBOL(name) "__belay_stub_" #name BELAY_ABI_SUFFIX

namespace belay::abi {

/// The opcodes that may follow the call: a jump back, or a comparison that only holds the distance.
inline constexpr std::uint8_t kJumpBack = 0xe9, kPointBack = 0xa9;

}  // namespace belay::abi
