// The quick answer for most narrow strings that a library call reads.
#pragma once

#include "runtime/records/records.h"
#include "runtime/records/shadow.h"

namespace belay::runtime {

/// Whether the read soon stops, at `stop` or after `limit` bytes: inside the block, and with `mustBeSet` before any
/// flagged byte.
[[gnu::always_inline]] inline bool stopsSoon(Address start, Record record, std::uint8_t stop, std::uint64_t limit,
                                             bool mustBeSet) {
  if (limit == 0) return true;
  if (start < kChunkSize || !record.admits(start, 1)) return false;
  const std::uint64_t room = record.end() - start;
  std::uint64_t wanted = ~std::uint64_t{0} << (start % 16);
#pragma nounroll
  for (Address piece = roundDown(start, 16); piece < start + kSmallRange; piece += 16, wanted = ~std::uint64_t{0}) {
    const std::uint64_t flagged = mustBeSet ? (equalBytes(loadBytes(shadowOf(piece)), kSet) ^ 0xffff) & wanted : 0;
    const std::uint64_t stops = equalBytes(loadBytes(at<char>(piece)), stop) & wanted;
    const Address first = piece + std::countr_zero(flagged | stops | 0x10000);
    if (first - start >= std::min(limit, room)) return limit <= room;
    if ((flagged | stops) != 0) return (flagged >> (first - piece) & 1) == 0;
  }
  return false;
}

}  // namespace belay::runtime
