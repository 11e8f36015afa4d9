// Stray pointers: those whose value is outside their block, or whose block is a dead local.
//
// A stray travels with its provenance beside it, in a note or in the thread's state. Plain code drops that, so each
// block also remembers the span of values that its strays have had, to explain an access before it is reported.
#pragma once

#include "abi/entry_points.h"
#include "runtime/blocks/pieces.h"

namespace belay::runtime {

/// Whether the bytes are in the block that one or more calls of `realloc` or `mremap` have moved this one to. Programs
/// carry their pointers over by adding the distance between the two.
bool isInSuccessor(Record record, Address address, std::uint64_t size);

/// The quick answer for most pointers: the value is inside the bounds of a real record, or at their end.
[[gnu::always_inline]] inline bool isPlainlyHome(Address value, Provenance provenance) {
  const Record record(static_cast<std::uint64_t>(provenance));  // addressing drops the stray bit
  return record.start() - 1 < value && value <= record.end() && !isPiece(record);
}

/// Whether the value, taken alone, would mislead a check about a pointer that belongs to `record`.
[[gnu::always_inline]] inline bool isStray(Address value, Record record) {
  if (isPiece(record)) return strayFromPiece(value, record);
  const Record byValue = recordAt(value);
  const Address start = record.start();
  if (byValue == record) return value < start;
  if (record.isBlank()) return !byValue.isBlank() && byValue != kNullRecord;
  if (record == kNullRecord || record == kUnallocatedRecord || isInSuccessor(record, value, 0)) return false;
  return start == 0 || byValue.start() != start || (byValue.use() == ZoneUse::Heap) != (record.use() == ZoneUse::Heap);
}

/// The provenance for a pointer that is no stray.
[[clang::preserve_all]] Provenance provenanceAmongParts(Address value);
inline Provenance provenanceAt(Address value) {
  return holdsParts(value) ? provenanceAmongParts(value) : recordAt(value).provenance();
}

/// Names this life of the local that starts in `head`'s granule.
std::uint64_t lifeOf(Record head, Thread& thread);

/// Records that a pointer to this block has this value, and makes look-ups of the value take the slow path.
void registerStray(Address value, Record record);

/// The provenance to give checked code for a stray.
Provenance strayProvenance(Address value, Record record, std::uint32_t lookupFlags);

/// Whether a pointer that seems to be `seeming`'s could be a stray that has lost its provenance, and whose true
/// block holds the access.
bool lostStrayExplains(Provenance seeming, Address address, std::uint64_t size);

}  // namespace belay::runtime
