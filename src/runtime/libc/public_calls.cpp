// The functions of <belay/belay.h>.
#include "runtime/findings/report.h"
#include "runtime/leaks/search.h"
#include "runtime/leaks/stamps.h"
#include "runtime/platform/linkage.h"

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
