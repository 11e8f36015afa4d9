#include "runtime/blocks/pieces.h"

#include <utility>

#include "runtime/threads/traces.h"

namespace belay::runtime {
namespace {

constexpr std::uint64_t kLargestPiece = 256 * MiB;
constexpr unsigned kDeepest = 3;
constexpr std::uint64_t kWidestGap = 64;  // between pieces of one run

/// A function may still hold the record of a piece that is gone, so this many wait before one is reused.
constexpr std::uint32_t kWaitingRecords = 1 << 16;

constexpr Lane kNextRetired = Lane::Successor, kSiteOfPassing = Lane::Successor;

enum class Life : std::uint8_t { Retired, Live, Freed, Passing };

struct Piece {
  std::uint32_t size;
  PieceIndex parent;
  TraceId freedBy;
  std::uint32_t generation;  // its resource's, when it was made
  std::uint16_t resource;    // an index into the generations; 0 for none
  Life life;
  Pool pool : 4;
  std::uint8_t depth : 4;
};

struct Tables {
  /// Resources share these by a hash, so one may make another forget.
  std::uint32_t generations[UINT16_MAX + 1];
  Piece pieces[kRecordsPerZone];
};

std::atomic<PieceIndex> lastTaken;
PieceIndex oldestRetired, newestRetired;
std::uint32_t retiredCount;

Tables& tables() { return *at<Tables>(addressOf(table<char>(Table::Parts)) + kTableSize / 4 * 3); }
Piece& pieceWith(PieceIndex index) { return tables().pieces[index]; }
Record recordOf(PieceIndex index) { return kPieceRecords + index; }
PieceIndex indexOf(Record record) { return record.number() - kPieceRecords.number(); }

Range rangeOf(PieceIndex index) {
  const Address start = recordOf(index).start();
  return {start, start + pieceWith(index).size};
}

std::uint16_t resourceIndex(Address resource) { return resource == 0 ? 0 : hashFinish(resource) % UINT16_MAX + 1; }

bool isCurrent(PieceIndex index) {
  const Piece& piece = pieceWith(index);
  return piece.life != Life::Retired && piece.generation == loadRelaxed(tables().generations[piece.resource]) &&
         arePartsCurrent(recordOf(index).start());
}

/// The first of the piece and those around it that `fits`. Another thread may be changing them.
template <typename Fits>
PieceIndex outwards(PieceIndex index, Fits fits) {
#pragma nounroll
  for (unsigned step = 0; index != 0 && step <= kDeepest; ++step, index = pieceWith(index).parent) {
    if (fits(index)) return index;
  }
  return 0;
}

PieceIndex indexAt(Address address) {
  return outwards(pieceEntryAt(address),
                  [address](PieceIndex index) { return rangeOf(index).contains(address) && isCurrent(index); });
}

bool isWithin(PieceIndex inner, PieceIndex outer) {
  return outwards(inner, [outer](PieceIndex index) { return index == outer; }) != 0;
}

PieceIndex takeFresh(PieceIndex count) {
  if (lastTaken.load() >= kRecordsPerZone - kWaitingRecords) return 0;
  return lastTaken.fetch_add(count) + 1;
}

PieceIndex takeIndex() {
  if (retiredCount <= kWaitingRecords) return takeFresh(1);
  --retiredCount;
  return std::exchange(oldestRetired, recordOf(oldestRetired)[kNextRetired]);
}

void collapse(PieceIndex index, Life life) {
  pieceWith(index).life = life;
  storeRelaxed(recordOf(index)[Lane::NotEnd], abi::kScopeEnded);
}

void queueForReuse(PieceIndex index) {
  collapse(index, Life::Retired);
  if (retiredCount++ == 0) {
    oldestRetired = index;
  } else {
    recordOf(newestRetired)[kNextRetired] = index;
  }
  newestRetired = index;
}

/// Retires the pieces inside this one, and it too unless it is `heir`, which their entries come to name.
void dissolve(PieceIndex outer, PieceIndex heir) {
  const Range range = rangeOf(outer);
  forEachPieceEntry({range.start, roundUp(range.end, 8)}, [=](PieceIndex& entry) {
    if (entry == heir || !isWithin(entry, outer)) return;
    for (PieceIndex index = entry; index != heir && pieceWith(index).life != Life::Retired;
         index = pieceWith(index).parent) {
      queueForReuse(index);
    }
    storeRelaxed(entry, heir);
  });
}

/// Calls `visit` with each outermost piece that meets the range and `isWanted`. It may change that piece's entries.
template <typename Wanted, typename Visit>
void forEachOutermost(Range range, Wanted isWanted, Visit visit) {
  PieceIndex previous = 0;
  const auto visitEntry = [&](PieceIndex entry) {
    PieceIndex found = 0;
    outwards(entry, [&](PieceIndex index) {
      if (!rangeOf(index).within(range).empty() && isWanted(index)) found = index;
      return false;
    });
    if (found != 0) visit(found);
  };
  forEachPieceEntry(range, [&](const PieceIndex& entry) {
    if (entry == 0 || entry == previous) return;
    visitEntry(entry);
    previous = entry;
  });
}

void retire(PieceIndex index) { dissolve(index, pieceWith(index).parent); }

void markFreed(PieceIndex index, TraceId trace) {
  dissolve(index, index);
  dropNotes(rangeOf(index));
  pieceWith(index).freedBy = trace;
  collapse(index, Life::Freed);
}

bool isLivePiece(PieceIndex index) { return pieceWith(index).life == Life::Live && isCurrent(index); }

bool isStorageOf(Range pool, PieceIndex index) {
  return isLivePiece(index) && rangeOf(index).holds(pool.start, pool.size());
}

bool isHeapBlock(Range range) {
  const Record record = recordAt(range.start);
  return kHeapSpace.contains(range.start) && record.start() == range.start && record.end() == range.end;
}

/// Whether the piece's address may well be the one that its pool keeps for the storage.
bool startsRun(PieceIndex index) {
  const Address start = recordOf(index).start();
  const Piece& piece = pieceWith(index);
  // The program does not see what a resource gets from the heap.
  if (piece.pool != Pool::Announced && kHeapSpace.contains(start)) return false;
  if (start == recordAt(start).start() || (piece.parent != 0 && start == recordOf(piece.parent).start())) return true;
  for (Address before = start - 1; start - before < kWidestGap; before -= 8) {
    const PieceIndex other = pieceEntryAt(before);
    if (other != 0 && other != piece.parent) return false;
  }
  return true;
}

/// The piece that holds the address and ends where this one starts. Its end pointer is taken for this one's.
PieceIndex pieceBefore(PieceIndex index, Address address) {
  const Address start = recordOf(index).start();
  if (address >= start) return 0;
  return outwards(pieceEntryAt(start - 1), [=](PieceIndex other) {
    return rangeOf(other).end == start && rangeOf(other).contains(address) && isCurrent(other);
  });
}

/// Whether a stray of the one piece, which plain code has carried, may be taken for a pointer of the other.
bool straysInto(PieceIndex index, PieceIndex other) {
  const Record record = recordOf(index);
  const Range strays{record[Lane::StrayLow], record[Lane::StrayHigh] + 1};
  return index != other && (record[Lane::Identity] & kHasStrays) != 0 && !strays.within(rangeOf(other)).empty();
}

}  // namespace

std::optional<Record> addPiece(const PieceEvent& event) {
  const Range range = event.range;
  if (range.empty() || (isHeapBlock(range) && !holdsParts(range.start))) return std::nullopt;
  const Locked locked(partsLock);
  if (!claimStorage(range)) return std::nullopt;
  const PieceIndex first = pieceEntryAt(range.start);
  const PieceIndex parent = outwards(
      first, [range](PieceIndex index) { return isStorageOf(range, index) && pieceWith(index).depth < kDeepest; });
  // A pool of equal pieces uses their records again and again.
  PieceIndex index = first;
  if (first == 0 || pieceWith(first).life != Life::Freed || pieceWith(first).parent != parent ||
      rangeOf(first).start != range.start || rangeOf(first).end != range.end) {
    forEachOutermost(range, [parent](PieceIndex other) { return !isWithin(parent, other); }, retire);
    index = range.size() <= kLargestPiece && !isHeapBlock(range) ? takeIndex() : 0;
    if (index == 0) return std::nullopt;
  }
  const std::uint16_t resource = resourceIndex(event.resource);
  pieceWith(index) = {.size = static_cast<std::uint32_t>(range.size()),
                      .parent = parent,
                      .generation = tables().generations[resource],
                      .resource = resource,
                      .life = Life::Live,
                      .pool = event.pool,
                      .depth = static_cast<std::uint8_t>(parent != 0 ? pieceWith(parent).depth + 1 : 0)};
  const Record record = recordOf(index);
  record[Lane::Identity] = std::bit_cast<std::uint64_t>(
      Origin{.allocator = Allocator::Piece, .trace = static_cast<std::uint32_t>(event.trace)});
  record.setBounds(range.start, range.end);
  if (index == first || paintPiece(range, index)) return record;
  queueForReuse(index);
  return std::nullopt;
}

std::optional<Block> releasePiece(const PieceEvent& event) {
  const Address start = event.range.start;
  if (!holdsParts(start)) return std::nullopt;
  const Locked locked(partsLock);
  const auto find = [&](Life life) {
    return outwards(pieceEntryAt(start), [&](PieceIndex index) {
      const Piece& piece = pieceWith(index);
      return piece.life == life && piece.resource == resourceIndex(event.resource) && isCurrent(index) &&
             rangeOf(index).start == start && (event.range.empty() || piece.size == event.range.size());
    });
  };
  if (const PieceIndex live = find(Life::Live)) {
    markFreed(live, event.trace);
  } else if (const PieceIndex freed = find(Life::Freed)) {
    return pieceBlock(recordOf(freed));
  }
  return std::nullopt;
}

void releasePieces(Range range, TraceId trace) {
  const Locked locked(partsLock);
  forEachOutermost(
      range, [range](PieceIndex index) { return isLivePiece(index) && !isStorageOf(range, index); },
      [trace](PieceIndex index) { markFreed(index, trace); });
}

void forgetPieces(Range range) {
  forEachOutermost(range, [](PieceIndex) { return true; }, retire);
}

void forgetPiecesOf(Address resource, Range range) {
  if (lastTaken.load() == 0) return;
  const Locked locked(partsLock);
  const auto isOwn = [=](PieceIndex index) {
    return pieceWith(index).resource == resourceIndex(resource) && (resource != 0 || !isStorageOf(range, index));
  };
  forEachOutermost(range, isOwn, retire);
}

void forgetPiecesOf(Address resource) {
  __atomic_fetch_add(&tables().generations[resourceIndex(resource)], 1, __ATOMIC_RELAXED);
}

std::optional<Record> passingPiece(Range range, const abi::Site* site) {
  Thread::Pools& own = self().pools;
  if (own.firstPassing == 0) own.firstPassing = takeFresh(Thread::kKnown);
  if (own.firstPassing == 0) return std::nullopt;
  const PieceIndex index = own.firstPassing + own.nextPassing++ % Thread::kKnown;
  pieceWith(index).life = Life::Passing;
  recordOf(index)[kSiteOfPassing] = addressOf(site);
  recordOf(index).setBounds(range.start, range.end);
  return recordOf(index);
}

Block pieceBlock(Record record) {
  const Piece& piece = pieceWith(indexOf(record));
  if (piece.life == Life::Passing) {
    return {.state = Block::State::Live,
            .range = {record.start(), record.end()},
            .origin = {.allocator = Allocator::Piece},
            .madeAt = at<const abi::Site>(record[kSiteOfPassing])};
  }
  if (piece.life == Life::Retired) return {};
  const bool isFreed = piece.life == Life::Freed;
  return {.state = isFreed ? Block::State::Freed : Block::State::Live,
          .range = rangeOf(indexOf(record)),
          .origin = Origin::of(record),
          .freedBy = isFreed ? piece.freedBy : TraceId::None};
}

std::optional<Record> pieceAt(Address address, std::uint64_t size) {
  const PieceIndex index =
      outwards(indexAt(address), [size](PieceIndex each) { return size == 0 || pieceWith(each).size == size; });
  return index != 0 ? std::optional(recordOf(index)) : std::nullopt;
}

Record recordAmongPieces(Address value) {
  if (isInPool(self())) return recordAt(value);
  const PieceIndex index = outwards(pieceEntryAt(value), [value](PieceIndex each) {
    const Range range = rangeOf(each);
    return range.contains(value) && isCurrent(each) && (value != range.start || !startsRun(each));
  });
  return index != 0 ? recordOf(index) : recordAt(value);
}

bool strayFromPiece(Address value, Record piece) {
  const PieceIndex index = indexOf(piece);
  const Range range = rangeOf(index);
  if (value != range.start && range.holds(value, 0)) return false;
  if (!isCurrent(index) || isInPool(self())) return false;
  if (value == range.start) return startsRun(index);
  return pieceWith(index).pool != Pool::OwnResource && pieceBefore(index, value) == 0;
}

Record judgeOfPiece(Record piece, Address address) {
  PieceIndex index = indexOf(piece);
  if (pieceWith(index).life == Life::Passing) return piece;
  const Record storage = storageOf(piece);
  if (isInPool(self())) return storage;
  const PieceIndex holder = indexAt(address);
  if (!isCurrent(index)) return holder != 0 && pieceWith(holder).life == Life::Freed ? recordOf(holder) : storage;
  if (const PieceIndex before = pieceBefore(index, address)) index = before;
  if (pieceWith(index).pool == Pool::OwnResource &&
      (pieceWith(index).life == Life::Live || !rangeOf(index).contains(address))) {
    return storage;
  }
  return recordOf(holder != 0 && straysInto(holder, index) ? holder : index);
}

bool isInPool(Thread& thread) {
  Thread::Pools& own = thread.pools;
  if (own.frame == 0) return false;
  // An exception or a jump leaves the function without a word.
  const Address sp = stackPointer();
  const bool isThere = thread.stack.contains(own.frame) && thread.stack.contains(sp)
                           ? sp < own.frame && at<Address>(own.frame)[1] == own.returnAddress
                           : own.frame - sp < MiB;
  if (!isThere) own.frame = 0;
  return isThere;
}

}  // namespace belay::runtime
