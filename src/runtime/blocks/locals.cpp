#include "runtime/blocks/locals.h"

#include <span>

#include "abi/entry_points.h"
#include "runtime/blocks/block.h"

namespace belay::runtime {
namespace {

bool isStack(Address address) { return (loadRelaxed(chunkOf(address).flags) & abi::kStack) != 0; }

void makeStack(Address address) {
  mapGranules(address);
  setFlags(chunkOf(address).flags, abi::kStack);
}

/// A small heap block shares its chunk, whose records must stay as they are.
bool canBeStack(Address address) {
  return !kHeapSpace.contains(address) || (chunkOf(address).slotScale == 0 && recordAt(address).use() == ZoneUse::Heap);
}

/// Lets later frames in this chunk skip the runtime, if the next chunk can be made to continue its records.
void extendUpwards(Address address) {
  const Address next = roundDown(address, kChunkSize) + kChunkSize;
  if (next % kWindowSize == 0) return;
  if (!isStack(next)) {
    const Record above(chunkOf(next).firstRecord);
    if (kHeapSpace.contains(next) || (above != Record() && !isMapping(above) && !hasGranules(chunkOf(next)))) return;
    makeStack(next);
  }
  if (kHeapSpace.contains(next) && &spanOf(next) != &spanOf(address)) return;
  setFlags(chunkOf(address).flags, abi::kFramesFit);
}

[[gnu::noinline, clang::preserve_all]] Provenance variableOfNewThread(const abi::Variable* variable, Address start) {
  return knownVariable(variable, start);
}

bool giveRecords(Range range) {
  bool possible = true;
  forEachChunkPart(range, [&possible](Range part) {
    if ((loadRelaxed(chunkOf(part.start).flags) & abi::kFramesFit) != 0) return;
    if (!isStack(part.start)) {
      possible = possible && canBeStack(part.start);
      if (!possible) return;
      makeStack(part.start);
    }
    extendUpwards(part.start);
  });
  return possible;
}

}  // namespace

Record frameRecords(Range frame) {
  const bool inOneWindow = frame.start / kWindowSize == (frame.end - 1) / kWindowSize;
  return inOneWindow && giveRecords(frame) ? recordAt(frame.start) : kSinkRecords;
}

void beginLocal(Range local, const abi::Variable* variable) {
  if (local.size() > 64 * GiB || !giveRecords(granulesOf(local))) return;
  forEachChunkPart(granulesOf(local), [local](Range part) { paintGranules(part, local.start, local.end); });
  recordAt(local.start)[Lane::Identity] = addressOf(variable);
}

void endLocals(Range part) {
  forEachChunkPart({roundUp(part.start, kGranuleSize), roundDown(part.end, kGranuleSize)}, [](Range granules) {
    if (!isStack(granules.start)) return;
    for (std::uint64_t& notEnd : std::span(&recordAt(granules.start)[Lane::NotEnd], granules.size() / kGranuleSize)) {
      notEnd = notEnd != 0 ? abi::kScopeEnded : 0;
    }
  });
}

void releaseStack(Range dead) {
  forEachChunkPart(dead, [](Range part) {
    if (isStack(part.start)) clearGranules(part);
  });
  dropNotes(dead);
}

}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

Provenance belay_enterFrame(Address frame, std::uint64_t size) {
  return frameRecords({frame, frame + size}).provenance();
}

void belay_beginLocal(Address start, std::uint64_t size, const Variable* variable) {
  beginLocal({start, start + size}, variable);
}

void belay_endLocals(Address low, Address high) { endLocals({low, high}); }

void belay_releaseStack(Address low, Address high) { releaseStack({low, high}); }

Provenance belay_variable(const Variable* variable, Address start) {
  if (currentThread == nullptr) [[clang::musttail]]
    return variableOfNewThread(variable, start);
  return knownVariable(variable, start, *currentThread);
}

Provenance belay_ended(const Variable* variable) { return Provenance{tombstoneOf(variable).number() | kStray}; }

}  // namespace belay::abi
