// Pieces as pools hand them out and take them back.
#pragma once

#include "runtime/blocks/pieces.h"
#include "runtime/threads/unwind.h"

namespace belay::runtime {

/// The call into the pool's outermost function, if `caller` is inside one.
CallPoint callIntoPool(CallPoint caller);

void announcePiece(Pool pool, Address resource, Range range, CallPoint caller);

/// Reports a second release, and returns whether it is the first.
bool takePieceBack(Pool pool, Address resource, Range range, CallPoint caller);

}  // namespace belay::runtime
