// What the standard asks of a pointer that is not even used for an access.
#include "abi/entry_points.h"
#include "runtime/blocks/strays.h"
#include "runtime/checks/access.h"
#include "runtime/findings/report.h"
#include "runtime/findings/troubled_blocks.h"
#include "runtime/platform/text.h"

namespace belay::runtime {
namespace {

using State = Block::State;

bool mayBeOneBlock(const Block& one, const Block& other) {
  // A dead local loses its address with its frame.
  if (one.state == State::Ended || other.state == State::Ended) return one.variable == other.variable;
  return one.range.start == other.range.start;
}

/// Whether the pointer could as well be the block's, had it lost or changed its provenance on the way.
bool mayBelongTo(const Block& block, Provenance provenance, Address pointer) {
  return block.range.contains(pointer) || (block.state == State::Live && lostStrayExplains(provenance, pointer, 0));
}

/// A pointer that was carried across `realloc` is in the new block.
Provenance afterMoves(Address pointer, Provenance provenance) {
  return isInSuccessor(Record::of(provenance), pointer, 0) ? recordAt(pointer).provenance() : provenance;
}

/// Whether no access could be right on either side of the pointer.
bool isAstray(Address value, Provenance provenance) {
  return judgeAccess(provenance, value, 1, {}) && judgeAccess(provenance, value - 1, 1, {});
}

void writeWhereabouts(Text& text, Address value, const Block& block) {
  if (block.state != State::Live) {
    text << (block.state == State::Freed ? "into a block that was freed" : "to a local that has left scope");
    return;
  }
  const bool isBefore = static_cast<std::int64_t>(value - block.range.start) < 0;
  const std::uint64_t distance = isBefore ? block.range.start - value : value - block.range.end;
  text << distance << (distance == 1 ? " byte " : " bytes ") << (isBefore ? "before the start" : "past the end")
       << " of its block";
}

}  // namespace
}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

void belay_relatePointers(const Remark* remark, Address left, Provenance ofLeft, Address right, Provenance ofRight) {
  ofLeft = afterMoves(left, ofLeft);
  ofRight = afterMoves(right, ofRight);
  const Block one = blockOf(ofLeft);
  const Block other = blockOf(ofRight);
  if (!one.exists() || !other.exists() || mayBeOneBlock(one, other) || mayBelongTo(one, ofLeft, right) ||
      mayBelongTo(other, ofRight, left)) {
    return;
  }
  report({.kind = Kind::UnrelatedPointers,
          .caller = BELAY_CALLER(),
          .site = &remark->site,
          .block = one,
          .message = remark->texts[0].get(),
          .otherBlock = other});
}

std::uint32_t belay_suspectStray(Address value, Provenance provenance, Address base) {
  if (value == 0) return 0;
  const Block block = blockOf(provenance);
  const bool isLive = block.state == State::Live;
  if (!block.exists() || (isLive && block.range.holds(value, 0)) || !isAstray(value, provenance)) return 0;
  // Optimised code may check an access early, together with others.
  if (self().lastFault.holds(value, 0)) return 0;
  // A step out from inside the block is always a new fault. Anything else may be an old stray on its way.
  if (!(isLive && block.range.contains(base)) && troubleOf(block) != Trouble::None) return 0;
  setTrouble(block, Trouble::Suspected);
  return 1;
}

void belay_reportStray(const Remark* remark, Address value, Provenance provenance) {
  const Block block = blockOf(provenance);
  if (!block.exists() || troubleOf(block) == Trouble::Reported) return;
  char buffer[256];
  Text headline(buffer);
  writeWhereabouts(headline << remark->texts[0].get(), value, block);
  report({.kind = Kind::StrayPointer,
          .caller = BELAY_CALLER(),
          .site = &remark->site,
          .block = block,
          .message = headline.view()});
}

}  // namespace belay::abi
