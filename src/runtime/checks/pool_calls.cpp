#include "runtime/checks/pool_calls.h"

#include "abi/entry_points.h"
#include "runtime/findings/report.h"
#include "runtime/leaks/stamps.h"
#include "runtime/threads/callers.h"
#include "runtime/threads/traces.h"
#include "runtime/unset/births.h"

namespace belay::runtime {
namespace {

/// Whether the piece is just a heap block, perhaps rounded up, or its caller may know the size of its block.
bool standsForHeapBlock(Range piece) {
  const std::optional<Record> record = liveBlockAt(piece.start);
  return record && (hasRemark(*record, kMeasured) ||
                    (record->start() == piece.start && record->end() < piece.end + kHeapAlignment));
}

}  // namespace

CallPoint callIntoPool(CallPoint caller) {
  Thread& thread = self();
  return isInPool(thread) ? CallPoint::callerOf(thread.pools.frame) : caller;
}

void announcePiece(Pool pool, Address resource, Range range, CallPoint caller) {
  Thread& thread = self();
  const std::optional<Record> piece = addPiece({pool, resource, range, captureTrace(thread, caller)});
  thread.pools.latest = piece.value_or(Record());
  thread.pools.isReturned = piece.has_value();
}

bool takePieceBack(Pool pool, Address resource, Range range, CallPoint caller) {
  if (range.start == 0 || !holdsParts(range.start)) return true;
  const std::optional<Block> freed = releasePiece({pool, resource, range, captureTrace(self(), caller)});
  if (!freed) return true;
  report({.kind = Kind::DoubleFree, .caller = caller, .operation = "release", .address = range.start, .block = *freed});
  return false;
}

}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

Provenance belay_askedPiece(Provenance otherwise, Address start, std::uint64_t size, const Site* site) {
  // Where the storage is dead or too small, that is the greater fault.
  if (size == kNoPiece || !recordAt(start).admits(start, size) || standsForHeapBlock({start, start + size})) {
    return otherwise;
  }
  const std::optional<Record> piece = passingPiece({start, start + size}, site);
  return piece ? piece->provenance() : otherwise;
}

void belay_enterPool() {
  Thread& thread = self();
  const Address frame = BELAY_CALLER().fp;
  if (isInPool(thread) && frame < thread.pools.frame) return;
  thread.pools.frame = frame;
  thread.pools.returnAddress = CallPoint::callerOf(frame).pc;
}

void belay_leavePool(Address result) {
  Thread::Pools& own = self().pools;
  if (own.frame != BELAY_CALLER().fp) return;
  own.frame = 0;
  own.isReturned &= own.latest.start() == result;
}

void belay_freshPiece() {
  Thread::Pools& own = self().pools;
  const Record piece = own.latest;
  own.isReturned &= own.frame != 0;
  if (piece == Record() || !anyCodeTracksUnset) return;
  const Range range{piece.start(), piece.end()};
  const Holder holder = holderOf(Provenance::ByValue, range.start);
  if (range.empty() || !holder.range.holds(range.start, range.size())) return;
  fillFresh(range);
  setBirth(holder, range, birthOf(Origin::of(piece)));
}

void belay_resourceGave(Address resource, Address start, std::uint64_t size) {
  announcePiece(Pool::OwnResource, resource, {start, start + size}, CallPoint::callerOf(BELAY_CALLER().fp));
}

void belay_resourceTook(Address resource, Address start, std::uint64_t size) {
  if (size == 0) return;
  takePieceBack(Pool::OwnResource, resource, {start, start + size}, CallPoint::callerOf(BELAY_CALLER().fp));
}

void belay_resourcePassedOn(Address resource, Address start, std::uint64_t size) {
  forgetPiecesOf(resource, {start, start + size});
}

void belay_resourceChanges(Address resource) {
  if (self().pools.frame == BELAY_CALLER().fp) forgetPiecesOf(resource);  // not as a helper of its own functions
}

}  // namespace belay::abi
