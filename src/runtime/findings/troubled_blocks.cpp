#include "runtime/findings/troubled_blocks.h"

#include "runtime/threads/traces.h"

namespace belay::runtime {
namespace {

constexpr std::uint64_t kEntries = 8192;

/// A block's hash, with its trouble in the bits that chose the entry.
std::uint64_t entries[kEntries];

std::uint64_t hashOf(const Block& block) {
  // A dead local loses its address with its frame.
  std::uint64_t hash = hashStep(addressOf(block.variable), block.state == Block::State::Ended ? 0 : block.range.start);
  hash = hashStep(hashStep(hash, block.origin.trace), static_cast<std::uint64_t>(block.state));
  return hashFinish(hash);
}

}  // namespace

Trouble troubleOf(const Block& block) {
  const std::uint64_t hash = hashOf(block);
  const std::uint64_t entry = loadRelaxed(entries[hash % kEntries]);
  return entry / kEntries == hash / kEntries ? static_cast<Trouble>(entry % kEntries) : Trouble::None;
}

void setTrouble(const Block& block, Trouble trouble) {
  const std::uint64_t hash = hashOf(block);
  storeRelaxed(entries[hash % kEntries], roundDown(hash, kEntries) + static_cast<std::uint64_t>(trouble));
}

void noteTrouble(const Finding& finding) {
  using enum Kind;
  for (const Kind kind : {OutOfBounds, UseAfterFree, UseAfterScope, DoubleFree, InvalidFree, StrayPointer}) {
    if (finding.kind == kind && finding.block.exists()) setTrouble(finding.block, Trouble::Reported);
  }
}

}  // namespace belay::runtime
