// Pieces: the blocks that a pool carves out of its storage. They may nest, and have no room between them.
//
// A look-up gives a pointer the record of the piece that its value is in. The storage's own pointers have such values
// too, so the pool's functions see only the storage, and the address at which a run of pieces starts is the storage's
// unless it comes as a stray.
#pragma once

#include "runtime/blocks/block.h"
#include "runtime/blocks/storage.h"

namespace belay::runtime {

/// Who tells of a piece.
enum class Pool : std::uint8_t {
  Announced,    ///< The calls of <belay/belay.h>.
  Standard,     ///< A pool of `std::pmr`.
  OwnResource,  ///< Its storage may have uses that nothing tells of, so its pieces have no bounds.
};

struct PieceEvent {
  Pool pool;
  Address resource;  ///< 0 for `Pool::Announced`.
  Range range;       ///< In a release, it is empty where the size is not stated.
  TraceId trace;
};

/// Returns the record, unless the range is a heap block already, or cannot be a piece.
std::optional<Record> addPiece(const PieceEvent& event);

/// Returns the piece if it has been released before.
std::optional<Block> releasePiece(const PieceEvent& event);

/// Releases the pieces inside the range.
void releasePieces(Range range, TraceId trace);

/// Makes the pieces that meet the range plain storage again. Needs `partsLock`.
void forgetPieces(Range range);

/// The same for those of one resource, in a range or anywhere, with no need for the lock.
void forgetPiecesOf(Address resource, Range range);
void forgetPiecesOf(Address resource);

/// A record for a piece that is in no map. It lasts for the thread's next few such calls.
std::optional<Record> passingPiece(Range range, const abi::Site* site);

Block pieceBlock(Record piece);

/// The innermost piece that holds the address, live or freed; if `size` is not 0, among those of that size.
std::optional<Record> pieceAt(Address address, std::uint64_t size = 0);

/// The block that a pointer with this value belongs to, in a chunk that `holdsParts`.
Record recordAmongPieces(Address value);

inline Record storageOf(Record piece) { return recordAt(piece.start()); }

/// Whether a pointer of this piece has to take its provenance along.
bool strayFromPiece(Address value, Record piece);

/// The record that an access through a pointer of this piece is held to.
Record judgeOfPiece(Record piece, Address address);

/// Whether the thread is in a function of a pool, or in one that it has called.
bool isInPool(Thread& thread);

}  // namespace belay::runtime
