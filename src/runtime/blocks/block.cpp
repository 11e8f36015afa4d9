#include "runtime/blocks/block.h"

#include "runtime/blocks/arguments.h"
#include "runtime/blocks/mappings.h"
#include "runtime/blocks/pieces.h"
#include "runtime/threads/traces.h"

namespace belay::runtime {
namespace {

Block heapBlock(Record record) {
  const Address start = record.start();
  const Origin origin = Origin::of(record);
  const Address end = record.end();
  if (end >= kHeapSpace.start) return {.state = Block::State::Live, .range = {start, end}, .origin = origin};
  const auto vacancy = std::bit_cast<Vacancy>(end);
  if (!vacancy.wasUsed) return {.state = Block::State::Unallocated};
  const std::uint64_t size =
      chunkOf(start).slotScale == 0 && heapRecordAt(start) == record ? spanOf(start).size : vacancy.size;
  return {.state = Block::State::Freed,
          .range = {start, start + size},
          .origin = origin,
          .freedBy = TraceId{static_cast<std::uint32_t>(vacancy.trace)}};
}

Block variableBlock(Record record) {
  const Address start = record.start();
  const Address end = record.end();
  if (start == 0 || end == ~Address{0}) return {};
  const abi::Variable* variable = variableIn(loadRelaxed(recordAt(start)[Lane::Identity]));
  if (variable == nullptr) return argumentsStartingAt(start);
  if (end == ~abi::kScopeEnded) {
    return {.state = Block::State::Ended, .range = {start, start + variable->size}, .variable = variable};
  }
  return {.state = Block::State::Live, .range = {start, end}, .variable = variable};
}

}  // namespace

Record tombstoneOf(const abi::Variable* variable) {
  const Address key = addressOf(variable);
  const std::uint64_t home = hashFinish(key);
  for (std::uint64_t probe = 0; probe < 64; ++probe) {
    const Record record = kFirstTombstone + (home + probe) % kTombstoneCount;
    Address owner = loadRelaxed(record[Lane::Identity]);
    if (owner == 0) {
      record.setBounds(0, 0);
      if (__atomic_compare_exchange_n(&record[Lane::Identity], &owner, key, false, __ATOMIC_SEQ_CST,
                                      __ATOMIC_SEQ_CST)) {
        owner = key;
      }
    }
    if (owner == key) return record;
  }
  return kFirstTombstone + home % kTombstoneCount;  // still dead, under another's name
}

Block blockOf(Provenance provenance) {
  if (isKnownVariable(provenance)) {
    const auto [variable, start] = variableKnownAs(provenance, self());
    return {.state = Block::State::Live, .range = {start, start + variable->size}, .variable = variable};
  }
  const Record record = Record::of(provenance);
  switch (record.use()) {
    case ZoneUse::Heap: return heapBlock(record);
    case ZoneUse::Granules: return variableBlock(record);
    case ZoneUse::Pieces: return pieceBlock(record);
    case ZoneUse::Mappings: return mappingBlock(record);
    case ZoneUse::Special: break;
  }
  if (record == kNullRecord) return {.state = Block::State::Null};
  if (record == kUnallocatedRecord) return {.state = Block::State::Unallocated};
  if (isTombstone(record)) return {.state = Block::State::Ended, .variable = variableIn(record[Lane::Identity])};
  return {};
}

}  // namespace belay::runtime
