#include "compiler/emit/loop_tests.h"

#include "compiler/emit/checks.h"

namespace belay::compiler {

using namespace llvm;

void emitFits(const Emission& emission, Provenances& provenances, const Marker& marker) {
  Code& code = emission.code;
  Value* base = emission.origins.of(marker.pointer()).base;
  const std::optional<std::uint64_t> limit = provenances.fixedSize(base);
  Value* record = limit ? nullptr : provenances.record(base);
  Value* start = limit ? distanceFrom(code, base, marker.pointer()) : code.address(marker.pointer());
  Value* end = code.CreateAdd(start, marker.size());
  Value* overruns = limit ? code.CreateICmpUGT(end, code.getInt64(*limit)) : code.isPastEnd(end, 0, record);
  Value* fails = code.CreateOr(overruns, code.CreateICmpULT(end, start));
  if (!limit) fails = code.CreateOr(fails, code.isBelowStart(start, 0, record));
  marker.call().replaceAllUsesWith(code.CreateNot(fails));
}

}  // namespace belay::compiler
