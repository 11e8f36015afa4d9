// Brings the shadow up to date with what plain code has written. Thread-safe and signal-safe.
//
// A byte whose pattern has gone is set. Plain code may also have written the pattern's own byte, so those within
// `kBlur` of a changed byte, or of a pointer that plain code was given, become doubtful.
#pragma once

#include "runtime/unset/holder.h"

namespace belay::runtime {

inline constexpr std::uint64_t kBlur = 8;

/// Afterwards the shadow of these bytes, which the holder holds, is true. Its neighbours' may be updated too.
void settle(const Holder& holder, Range bytes);

/// Plain code is about to get the pointer, and may write near it or near a pointer that it finds there.
void handOver(Provenance provenance, Address pointer);

/// The unset bits of up to eight bytes. `flags` are `abi::LoadFlag`s.
std::uint64_t unsetBitsAt(const Holder& holder, Range bytes, std::uint32_t flags);

/// The first run of bytes that are unset, up to `longest` of it, or an empty range. Where `ignoresSpareBits`, a byte
/// that is partly set is taken for the last of some bit-fields, and the rest of its word for their padding.
Range firstUnsetRun(const Holder& holder, Range bytes, bool ignoresSpareBits, std::uint64_t longest = UINT64_MAX);

}  // namespace belay::runtime
