#include "runtime/unset/holder.h"

#include "abi/kinds.h"
#include "runtime/platform/memory_map.h"
#include "runtime/threads/callers.h"
#include "runtime/threads/traces.h"

namespace belay::runtime {
namespace {

std::atomic<std::uint32_t> mappingsVersion{1};

/// The private mapping that the address is in; empty if it is shared.
[[gnu::noinline]] Range privateMappingAt(Address address) {
  Thread::KnownMapping& known = self().mapping;
  if (known.version != mappingsVersion.load() || !known.range.contains(address)) {
    const Address page = roundDown(address, kPageSize);
    known = {{page, page + kPageSize}, mappingsVersion.load(), true};
    char lines[2 * kPageSize];
    MemoryMap map(lines);
    while (const std::optional<Mapping> mapping = map.next()) {
      if (!mapping->range.contains(address)) continue;
      known = {mapping->range, known.version, mapping->shared};
      break;
    }
  }
  return known.isShared ? Range{} : known.range;
}

Holder unknownHolder(Address address) {
  if (self().stack.contains(address) || (loadRelaxed(chunkOf(address).flags) & abi::kStack) != 0) return {};
  return {.range = privateMappingAt(address)};
}

}  // namespace

Block blockBorn(Birth birth) {
  const auto bits = static_cast<std::uint64_t>(birth);
  if (birth == Birth::Unknown) return {};
  if ((bits & kBornOnHeap) == 0) return {.state = Block::State::Live, .variable = at<const abi::Variable>(bits)};
  return {.state = Block::State::Live, .origin = std::bit_cast<Origin>(bits & ~kBornOnHeap)};
}

Holder holderOf(Provenance provenance, Address address) {
  if (isPiece(Record(static_cast<std::uint64_t>(provenance)))) provenance = Provenance::ByValue;
  if (const Holder usual = usualHolderOf(provenance, address); !usual.range.empty()) return usual;
  const Block block = blockOf(provenance == Provenance::ByValue ? recordAt(address).provenance() : provenance);
  if (block.state == Block::State::Unknown || block.isMapped()) return unknownHolder(address);
  if (block.state != Block::State::Live || !block.range.contains(address)) return {};
  if (block.onHeap()) return {block.range, birthOf(block.origin), codeOf(block.origin.traceId()) != Code::TracksUnset};
  return block.variable != nullptr ? holderOf(*block.variable, block.range) : Holder{};
}

Range readableAround(const Holder& holder, Range bytes) {
  const Range pages{roundDown(bytes.start, kPageSize), roundUp(bytes.end, kPageSize)};
  const auto isGuarded = [](Address address) { return (loadRelaxed(chunkOf(address).runtimeFlags) & kGuarded) != 0; };
  return holder.range.within(
      {pages.start - (isGuarded(pages.start - 1) ? 0 : kPageSize), pages.end + (isGuarded(pages.end) ? 0 : kPageSize)});
}

void forgetMappings() { ++mappingsVersion; }

}  // namespace belay::runtime
