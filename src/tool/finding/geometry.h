// Where an access lies against its block and member, in bytes from the block's start.
#pragma once

#include <cstdint>
#include <optional>

#include "tool/finding/finding.h"

namespace belay::tool {

struct Span {
  std::int64_t begin;
  std::int64_t end;  ///< Saturates, so it is never below `begin`.
};

/// Without a block, offsets count from the member's start.
struct Geometry {
  Span access;
  std::optional<Span> block;
  std::optional<Span> member;
  Span bounds;  ///< What the access had to stay inside: the member if there is one, or else the block.
};

/// Nothing where the record has no address, or no bounds to compare it with.
std::optional<Geometry> geometryOf(const Finding& finding);

/// `to - from`, which cannot overflow where `from <= to`.
constexpr std::uint64_t distance(std::int64_t from, std::int64_t to) {
  return static_cast<std::uint64_t>(to) - static_cast<std::uint64_t>(from);
}

}  // namespace belay::tool
