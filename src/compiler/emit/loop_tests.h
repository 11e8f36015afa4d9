// Emits the tests of bounds that stand before a loop; see optimize/split_loops.h.
#pragma once

#include "compiler/emit/provenance.h"

namespace belay::compiler {

void emitFits(const Emission& emission, Provenances& provenances, const Marker& marker);

}  // namespace belay::compiler
