#include "compiler/emit/provenance.h"
#include "compiler/pools/asked_pieces.h"
#include "compiler/pools/pools.h"

namespace belay::compiler {
namespace {

using namespace llvm;

constexpr StringRef kPoisoners[] = {"__asan_poison_memory_region", "__sanitizer_annotate_contiguous_container",
                                    "__sanitizer_annotate_double_ended_contiguous_container"};

void emitPoisonTest(const Emission& emission, Provenances& /*provenances*/, const Marker& marker) {
  Code& code = emission.code;
  Value* start = code.address(marker.pointer());
  // As a stray of no block, it can fail only by its address.
  code.shortcut({[&] { return code.chunkHas(code.chunkEntry(start), abi::kContested); }},
                [&] { return askAboutRange(emission, marker, code.getInt64(abi::kStray)); });
}

constexpr CustomCheck kPoisonTest{emitPoisonTest};

}  // namespace

void markPoisonTests(Function& function, Compilation& compilation) {
  const auto isCalled = [&function](StringRef name) {
    const Function* poisoner = function.getParent()->getFunction(name);
    return poisoner != nullptr && poisoner->isDeclaration() && !poisoner->use_empty();
  };
  if (none_of(kPoisoners, isCalled)) return;
  for (const Marker& marker : markersIn(function)) {
    if (marker.kind() == MarkerKind::Access) markBesideAccess(marker, kPoisonTest, {}, compilation);
  }
}

}  // namespace belay::compiler
