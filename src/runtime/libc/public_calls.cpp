// The functions of <belay/belay.h>.
#include "runtime/checks/pool_calls.h"
#include "runtime/findings/report.h"
#include "runtime/leaks/search.h"
#include "runtime/leaks/stamps.h"
#include "runtime/platform/linkage.h"
#include "runtime/threads/traces.h"

using namespace belay::runtime;

extern "C" BELAY_EXPORT std::size_t belay_check_leaks() {
  searchForLeaks(Occasion::Asked, BELAY_OWN_ROOTS());
  return takeLostCount();
}

extern "C" BELAY_EXPORT void belay_ignore_block(const void* pointer) {
  if (const std::optional<Record> record = liveBlockAt(addressOf(pointer))) addRemark(*record, kIgnored);
}

extern "C" BELAY_EXPORT void belay_describe(const void* pointer) {
  const Address address = addressOf(pointer);
  const Block block =
      blockOf(belay::abi::belay_receive(address, addressOf(&belay_describe), 0, belay::abi::kBothBounds));
  report({.kind = Kind::Leak,
          .caller = BELAY_CALLER(),
          .reason = block.state == Block::State::Ended ? "described-dead" : "described",
          .address = address,
          .block = block,
          .isNote = true});
}

extern "C" BELAY_EXPORT void* belay_piece_allocated(const void* start, std::size_t size) {
  announcePiece(Pool::Announced, 0, {addressOf(start), addressOf(start) + size}, callIntoPool(BELAY_CALLER()));
  return const_cast<void*>(start);
}

// Only the compiler tells the two apart: it makes the other's piece unset, where the source has the call.
extern "C" BELAY_EXPORT [[gnu::alias("belay_piece_allocated")]] void* belay_piece_adopted(const void*, std::size_t);

extern "C" BELAY_EXPORT void belay_piece_released(const void* start) {
  takePieceBack(Pool::Announced, 0, {addressOf(start), addressOf(start)}, callIntoPool(BELAY_CALLER()));
}

extern "C" BELAY_EXPORT void belay_pool_reset(const void* start, std::size_t size) {
  releasePieces({addressOf(start), addressOf(start) + size}, captureTrace(self(), callIntoPool(BELAY_CALLER())));
}

extern "C" BELAY_EXPORT void belay_pool_destroyed(const void* start, std::size_t size) {
  forgetPiecesOf(0, {addressOf(start), addressOf(start) + size});
}

// The compiler looks for the call.
extern "C" BELAY_EXPORT void belay_in_pool() {}
