#pragma once

#include "compiler/emit/provenance.h"

namespace belay::compiler {

/// Tells the runtime of a call to plain code, which lacks the mark before its entry.
void emitCallOut(const Emission& emission, Provenances& provenances, llvm::CallBase& call);

}  // namespace belay::compiler
