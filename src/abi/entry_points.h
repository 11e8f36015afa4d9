// The runtime's functions that checked code calls. The compiler derives its declarations from this table.
//
// Each does its whole job, though most are called only when an inline test fails.
// All preserve the general registers, and all are safe in signal handlers.
#pragma once

#include <cstdint>

#include "abi/descriptors.h"
#include "abi/layout.h"
#include "abi/pools.h"
#include "abi/signatures.h"
#include "abi/strictness.h"

namespace belay::abi {

/// How checked code will use the provenance that it asks for.
enum LookupFlag : std::uint32_t {
  kBothBounds = 1,     ///< Every check tests the block's start too. Otherwise a pointer below it gets a proxy.
  kPrivateHolder = 2,  ///< Only checked code can write the location.
};

inline constexpr unsigned kLookupTagShift = 2;

/// What a call out does besides: with bit n, it hands argument n over; see `handOver`.
inline constexpr std::uint32_t kLendsBlocks = 8;

/// Marks the argument index of a pointer that the callee will fetch with `va_arg`.
inline constexpr std::uint32_t kVariadic = 1U << 16;

/// Stands for the callee when a pointer is passed to `free`, `realloc` or any form of `delete`.
inline constexpr Address kAllocatorCallee = 1;

/// A provenance from `variable` lasts for this many such calls.
inline constexpr unsigned kKnownVariables = 32;

enum FileFlag : std::uint32_t { kUnoptimised = 1, kTracksUnset = 2, kTracksLosses = 4 };

/// A value in registers has *unset bits* beside it, and travels to and from the runtime in pieces of up to eight bytes.
/// Each place where such a value can arrive in a function has a tag below `kTagCount`. The runtime keeps the origin of
/// the latest for each tag. Before a value leaves, `traceUnset` names the tags that it can have come from, and the
/// `Variable` if it can be one that never left the registers.
inline constexpr unsigned kTagCount = 32;

enum LoadFlag : std::uint32_t {
  kLoadsBits = 1,  ///< The program uses less than whole bytes.
  kLoadsBool = 2,
};

/// Names a piece of an argument or of the result.
constexpr std::uint32_t pieceOfArgument(std::uint32_t index, std::uint32_t piece) { return (index + 1) << 8 | piece; }
constexpr bool isPieceOfResult(std::uint32_t name) { return name >> 8 == 0; }

/// An argument for `...`, as a check of a format gets it.
struct Actual {
  Address value;  ///< A `long double` goes on into the next word.
  Provenance provenance;
};

/// The thread-local words that checked code shares with the runtime.
struct ThreadWords {
  std::uint64_t clock;         ///< For stamps; see losses.h. So are the next three, each with no fate.
  std::uint32_t calledFrom;    ///< The user's call that the library function about to be entered works for.
  std::uint32_t releasingFor;  ///< The same for the release that is about to be made.
  std::uint32_t thrownAt;
  bool hasUnsetInFlight;   ///< `takeUnset` may have something to give.
  Address variadicCallee;  ///< The variadic function about to be entered,
  const Rest* rest;        ///< and what it is passed.
};

#define BELAY_THREAD_WORDS "__belay_words" BELAY_ABI_SUFFIX

// ENTRY(name, result, parameters...)

/// Those that guards call; see stubs.h. They preserve the SSE registers too.
#define BELAY_STUB_ENTRY_POINTS(ENTRY)                                                                              \
  /* Where a pointer arrives: by its value alone, from memory, as an argument, as a result. */                      \
  ENTRY(resolve, Provenance, Address value)                                                                         \
  ENTRY(recall, Provenance, Address value, Address location, std::uint32_t flags)                                   \
  ENTRY(receive, Provenance, Address value, Address callee, std::uint32_t index, std::uint32_t flags)               \
  ENTRY(collect, Provenance, Address value, Address frame, std::uint32_t flags)                                     \
  /* As `recall`, where the pointer may be unset; it then arrives with the tag in `flags`. */                       \
  ENTRY(recallTagged, Provenance, Address value, Address location, std::uint32_t flags)                             \
  /* Where it leaves: to memory, as an argument, as a result, as an integer, inside bytes that are copied. */       \
  ENTRY(remember, void, Address value, Provenance provenance, Address location)                                     \
  ENTRY(pass, void, Address value, Provenance provenance, Address callee, std::uint32_t index)                      \
  ENTRY(yield, void, Address value, Provenance provenance, Address frame)                                           \
  ENTRY(expose, void, Address value, Provenance provenance)                                                         \
  ENTRY(copyNotes, void, Address to, Address from, std::uint64_t size)                                              \
  /* A call that may leave checked code, with up to three of its pointer arguments; `site` if it is indirect. */    \
  ENTRY(callOut, void, Address callee, const Site* site, Address first, Address second, Address third,              \
        std::uint32_t flags)                                                                                        \
  ENTRY(handOver, void, Provenance holder, Address pointer)                                                         \
  /* Checks. They return the address or size to go on with. */                                                      \
  ENTRY(access, Address, Provenance provenance, const Access* accesses, Address base)                               \
  ENTRY(range, std::uint64_t, Provenance provenance, const Access* access, Address start, std::uint64_t size)       \
  ENTRY(subscript, void, Provenance provenance, const Subscript* subscript, Address element, std::int64_t index,    \
        std::uint64_t count)                                                                                        \
  ENTRY(indirectCall, void, const Remark* call, Address callee)                                                     \
  /* An index past a container's size, where its `element` will be used. */                                         \
  ENTRY(missingElement, void, const Remark* access, std::uint64_t index, std::uint64_t size,                        \
        std::uint64_t elementSize, Address element, std::uint32_t isCleared)                                        \
  /* The provenance of a variable that may have no record, good for the next check only. */                         \
  ENTRY(variable, Provenance, const Variable* variable, Address start)                                              \
  /* The number of the frame's first record. */                                                                     \
  ENTRY(enterFrame, Provenance, Address frame, std::uint64_t size)                                                  \
  /* Unset bits that arrive and leave. `key` is the callee for an argument, and the own frame for a result. */      \
  ENTRY(loadUnset, std::uint64_t, Provenance holder, Address start, std::uint32_t size, std::uint32_t tag,          \
        std::uint32_t flags)                                                                                        \
  ENTRY(takeUnset, std::uint64_t, Address key, std::uint32_t piece, std::uint64_t value, std::uint32_t tag)         \
  ENTRY(unsetInPointer, std::uint64_t, Address value)                                                               \
  ENTRY(traceUnset, void, std::uint32_t tags, const Variable* variable)                                             \
  ENTRY(storeUnset, void, Provenance holder, Address start, std::uint32_t size, std::uint64_t value,                \
        std::uint64_t bits)                                                                                         \
  ENTRY(passUnset, void, Address key, std::uint32_t piece, std::uint64_t value, std::uint64_t bits)                 \
  ENTRY(copyUnset, void, Provenance ofTo, Address to, Provenance ofFrom, Address from, std::uint64_t size)          \
  /* Uses: of the `wanted` bits of what was just loaded or of a value, of a pointer, of bytes in memory. */         \
  ENTRY(useLoaded, void, const Use* use, Provenance holder, Address start, std::uint32_t size, std::uint32_t flags, \
        std::uint64_t wanted)                                                                                       \
  ENTRY(useValue, void, const Use* use, std::uint64_t value, std::uint64_t bits, std::uint64_t wanted,              \
        std::uint32_t tags, const Variable* variable)                                                               \
  ENTRY(usePointer, void, const Use* use, Address value, std::uint32_t tags, const Variable* variable)              \
  ENTRY(useBytes, void, const Use* use, Provenance holder, Address start, std::uint64_t size, Address comparedWith)

#define BELAY_OTHER_ENTRY_POINTS(ENTRY)                                                                             \
  /* Pointers inside bytes that are passed by value. */                                                             \
  ENTRY(passBytes, void, Address from, Provenance holder, Address callee, std::uint32_t index)                      \
  ENTRY(receiveBytes, void, Address to, Provenance holder, std::uint64_t size, Address callee, std::uint32_t index) \
  /* Checks that return whether to make the call. */                                                                \
  ENTRY(libraryCall, std::uint32_t, const Call* call, Address buffer, Address other, std::uint64_t count,           \
        std::uint64_t value, Provenance ofBuffer, Provenance ofOther)                                               \
  /* `arguments` is a `va_list`, or an `Actual` for each. `scanned` follows the call. */                            \
  ENTRY(format, std::uint32_t, const Call* call, Address buffer, Address format, std::uint64_t capacity,            \
        Address arguments, Provenance ofBuffer, Provenance ofFormat)                                                \
  ENTRY(scanned, void, const Call* call, Address format, std::int64_t result, Address arguments)                    \
  ENTRY(beginList, void, Address list, const Rest* rest, Address frame)                                             \
  ENTRY(endLists, void, Address frame)                                                                              \
  /* Arguments and results that are no buffers. The first text of each remark is the callee. */                     \
  ENTRY(outOfRange, void, const Remark* remark, std::int64_t value, std::int64_t low, std::int64_t high)            \
  ENTRY(failedCall, void, const Remark* remark, std::int64_t result, std::uint32_t setsErrno)                       \
  ENTRY(opened, void, const Remark* remark, Address resource)                                                       \
  ENTRY(closed, void, Address resource)                                                                             \
  /* Locals. `ended` gives the provenance of a dead one. */                                                         \
  ENTRY(ended, Provenance, const Variable* variable)                                                                \
  ENTRY(beginLocal, void, Address start, std::uint64_t size, const Variable* variable)                              \
  ENTRY(endLocals, void, Address low, Address high)                                                                 \
  ENTRY(releaseStack, void, Address low, Address high)                                                              \
  /* The state of bytes in memory. `origin` is null where it is the holder itself. */                               \
  ENTRY(areSet, std::uint32_t, Address start, std::uint64_t size)                                                   \
  ENTRY(markSet, void, Address start, std::uint64_t size)                                                           \
  ENTRY(fillUnset, void, Provenance holder, Address start, std::uint64_t size, const Variable* origin)              \
  ENTRY(received, void, Action action, std::uint32_t unit, Address buffer, std::uint64_t count, std::uint64_t size) \
  /* Pointers that are destroyed, and that go where no scan can follow; see losses.h. */                            \
  ENTRY(lose, void, Address value, std::uint32_t stamp)                                                             \
  ENTRY(loseBytes, void, Address start, std::uint64_t size, std::uint32_t stamp)                                    \
  ENTRY(drop, void, Address start, Address end, std::uint32_t stamp)                                                \
  ENTRY(wipeStack, void)                                                                                            \
  ENTRY(hide, void, Address value)                                                                                  \
  ENTRY(hideBytes, void, Address start, std::uint64_t size)                                                         \
  /* Programs and shared libraries; and each of their files that has something to add. */                           \
  ENTRY(addModule, void, const Global* begin, const Global* end, Address sitesBegin, Address sitesEnd)              \
  ENTRY(removeModule, void, const Global* begin, const Global* end, Address sitesBegin, Address sitesEnd)           \
  ENTRY(addFile, void, std::uint32_t disabledKinds, std::uint32_t flags)                                            \
  BELAY_POOL_ENTRY_POINTS(ENTRY)                                                                                    \
  BELAY_SIGNATURE_ENTRY_POINTS(ENTRY)                                                                               \
  BELAY_STRICT_ENTRY_POINTS(ENTRY)

#define BELAY_ENTRY_POINTS(ENTRY) BELAY_STUB_ENTRY_POINTS(ENTRY) BELAY_OTHER_ENTRY_POINTS(ENTRY)

#define BELAY_DECLARE(convention, name, Result, ...)                                              \
  extern "C" [[gnu::visibility("default"), convention]] Result belay_##name(__VA_ARGS__) __asm__( \
      "__belay_" #name BELAY_ABI_SUFFIX);
#define BELAY_ENTRY(...) BELAY_DECLARE(clang::preserve_all, __VA_ARGS__)
BELAY_STUB_ENTRY_POINTS(BELAY_ENTRY)
#undef BELAY_ENTRY
#define BELAY_ENTRY(...) BELAY_DECLARE(clang::preserve_most, __VA_ARGS__)
BELAY_OTHER_ENTRY_POINTS(BELAY_ENTRY)
#undef BELAY_ENTRY
#undef BELAY_DECLARE

/// The unwinder calls this for frames with locals that have records. It takes the five arguments of a personality
/// routine, then the function's own routine or null, and the unwinder's `_Unwind_GetGR` and `_Unwind_GetCFA`.
#define BELAY_PERSONALITY "__belay_personality" BELAY_ABI_SUFFIX

}  // namespace belay::abi
