#include "runtime/blocks/strays.h"

namespace belay::runtime {
namespace {

bool has(Record head, IdentityFlag flag) { return (loadRelaxed(head[Lane::Identity]) & flag) != 0; }

// Values are compared as signed numbers, since a large bias takes a pointer below zero.
std::int64_t& edge(Record head, Lane lane) { return *at<std::int64_t>(addressOf(&head[lane])); }

void widen(std::int64_t& edge, std::int64_t value, bool upwards) {
  std::int64_t known = loadRelaxed(edge);
  while ((upwards ? value > known : value < known) &&
         !__atomic_compare_exchange_n(&edge, &known, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
}

/// Whether one of the block's strays may have had a value in the other record's slot.
bool straysReach(Record head, Record other) {
  if (!has(head, kHasStrays)) return false;
  const std::int64_t low = loadRelaxed(edge(head, Lane::StrayLow));
  const std::int64_t high = loadRelaxed(edge(head, Lane::StrayHigh));
  const Record otherHead = headOf(other);
  if (headOf(recordAt(low)) == otherHead || headOf(recordAt(high)) == otherHead) return true;
  if (other == kUnallocatedRecord || (other.use() == ZoneUse::Heap && !isLive(other))) return low < high;
  const auto start = static_cast<std::int64_t>(other.start());
  return low <= start && start <= high;
}

bool hasMoved(Record record) { return (record.use() == ZoneUse::Heap || isMapping(record)) && has(record, kMoved); }

/// A stand-in for the record, which sends every access to the runtime.
Provenance proxyOf(Record record) {
  if (loadRelaxed(record[Lane::Proxy]) == 0) storeRelaxed(record[Lane::Proxy], abi::kScopeEnded);
  return Provenance{(record + static_cast<unsigned>(Lane::Proxy) * kRecordsPerZone).number() | abi::kStray};
}

bool mayHavePoison(Record record, Address value) {
  return (loadRelaxed(chunkOf(value).runtimeFlags) & kHoldsPoison) != 0 && !record.isBlank();
}

}  // namespace

bool isInSuccessor(Record record, Address address, std::uint64_t size) {
  if (!hasMoved(record)) return false;
  Record latest = record;
  for (int moves = 0; moves < 64 && hasMoved(latest); ++moves) {
    const Address next = loadRelaxed(latest[Lane::Successor]);
    storeRelaxed(record[Lane::Successor], next);  // so that the chain is followed once
    latest = recordAt(next);
  }
  return latest == recordAt(address) && latest.admits(address, size);
}

Provenance provenanceAmongParts(Address value) {
  const Record record = recordAmongPieces(value);
  return mayHavePoison(record, value) ? proxyOf(record) : record.provenance();
}

void registerStray(Address value, Record record) {
  if (isPiece(record) && isStray(value, storageOf(record))) registerStray(value, storageOf(record));
  setFlags(chunkOf(value).flags, abi::kContested);
  if (record.use() == ZoneUse::Special || record.isBlank()) return;
  const Record head = headOf(record);
  const auto signedValue = static_cast<std::int64_t>(value);
  if (!has(head, kHasStrays)) {
    storeRelaxed(edge(head, Lane::StrayLow), signedValue);
    storeRelaxed(edge(head, Lane::StrayHigh), signedValue);
    __atomic_fetch_or(&head[Lane::Identity], kHasStrays, __ATOMIC_RELEASE);
  }
  widen(edge(head, Lane::StrayLow), signedValue, false);
  widen(edge(head, Lane::StrayHigh), signedValue, true);
}

Provenance strayProvenance(Address value, Record record, std::uint32_t lookupFlags) {
  if (isPiece(record) && isInPool(self())) record = storageOf(record);
  if (((lookupFlags & abi::kBothBounds) == 0 && value < record.start()) || mayHavePoison(record, value)) {
    return proxyOf(record);
  }
  return Provenance{record.number() | abi::kStray};
}

bool lostStrayExplains(Provenance seeming, Address address, std::uint64_t size) {
  const Record holder = recordAt(address);
  const Record record = Record::of(seeming);
  if (record.isBlank() || isTombstone(record)) return false;
  if (isInSuccessor(record, address, size)) return true;
  if (holder.isBlank() || !holder.admits(address, size) || headOf(holder) == headOf(record)) return false;
  // Either the pointer is the holder's, or comes from one that is; or plain code has put an equal value under a note.
  const bool wasNoted = (static_cast<std::uint64_t>(seeming) & abi::kStray) != 0 && record.use() != ZoneUse::Special;
  return straysReach(headOf(holder), record) ||
         (wasNoted && has(headOf(record), kStraysInDoubt) && straysReach(headOf(record), holder));
}

}  // namespace belay::runtime
