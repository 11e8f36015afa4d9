// What the compiler and the runtime agree on about pieces of pools.
#pragma once

#include "abi/descriptors.h"
#include "abi/layout.h"

namespace belay::abi {

/// The size that a function keeps beside a pointer that is into no piece.
inline constexpr std::uint64_t kNoPiece = std::uint64_t{1} << 63;

}  // namespace belay::abi

// See entry_points.h.
#define BELAY_POOL_ENTRY_POINTS(ENTRY)                                                                          \
  /* The provenance of a piece that only its asker knows, good for the next check only; or else `otherwise`. */ \
  ENTRY(askedPiece, Provenance, Provenance otherwise, Address start, std::uint64_t size, const Site* site)      \
  /* Around a function of a pool, which may reach all of its storage. */                                        \
  ENTRY(enterPool, void)                                                                                        \
  ENTRY(leavePool, void, Address result)                                                                        \
  /* Makes the piece that the thread has just announced unset. */                                               \
  ENTRY(freshPiece, void)                                                                                       \
  /* A program's own `std::pmr::memory_resource`: a piece leaves it, comes back, or goes on to another. */      \
  ENTRY(resourceGave, void, Address resource, Address start, std::uint64_t size)                                \
  ENTRY(resourceTook, void, Address resource, Address start, std::uint64_t size)                                \
  ENTRY(resourcePassedOn, void, Address resource, Address start, std::uint64_t size)                            \
  /* One of its other functions runs, which may put its storage to any use. */                                  \
  ENTRY(resourceChanges, void, Address resource)
