// Provenance through calls: a stray's travels beside it in the thread's state, matched by callee and value.
#pragma once

#include <optional>

#include "runtime/threads/thread.h"

namespace belay::runtime {

/// Takes the block of a stray that was passed to `callee` as this argument, if there is one.
std::optional<Record> takePassed(Thread& thread, Address value, Address callee, std::uint32_t index);

/// The same for a value that `va_arg` may have fetched from `location`.
std::optional<Record> takeVariadic(Address value, Address location);

/// The same for the first argument of the call that is being made, whose callee is the allocator.
std::optional<Record> takeReleased(Address value);

/// The caller's copy of a struct that was passed in memory, or null if the caller is plain code.
const PassedPointer* takePassedBytes(Address callee, std::uint32_t index);

/// Gives a callee, which may run in another thread than the caller, a stray as this argument.
void putPassed(Thread& thread, const PassedPointer& passed);

extern bool anyStrayNoted;

/// Plain code is about to get these pointers. It matters only once `anyStrayNoted`.
void handToPlainCode(Address first, Address second, Address third);

}  // namespace belay::runtime
