#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>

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
  code.ifAny({[&] { return code.chunkHas(start, abi::kContested); }},
             [&] { return askAboutRange(emission, marker, code.getInt64(abi::kStray)); });
}

constexpr CustomCheck kPoisonTest{emitPoisonTest};

}  // namespace

bool callsPoisoner(const Module& module) {
  return any_of(kPoisoners, [&module](StringRef name) {
    const Function* poisoner = module.getFunction(name);
    return poisoner != nullptr && poisoner->isDeclaration() && !poisoner->use_empty();
  });
}

bool mayBePoisoned(const Value& pointer, const Compilation& compilation) {
  if (!compilation.poisons) return false;
  const Value* variable = getUnderlyingObject(&pointer, 0);
  const auto* global = dyn_cast<GlobalVariable>(variable);
  return global != nullptr ? !global->isConstant() : isa<AllocaInst>(variable) && PointerMayBeCaptured(variable, true);
}

void markPoisonTests(Function& function, Compilation& compilation) {
  if (!compilation.poisons) return;
  for (const Marker& marker : markersIn(function)) {
    if (marker.kind() == MarkerKind::Access) markBesideAccess(marker, kPoisonTest, {}, compilation);
  }
}

}  // namespace belay::compiler
