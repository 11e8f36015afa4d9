// The arguments that a call passes for `...`.
#pragma once

#include <llvm/IR/InstrTypes.h>

#include "compiler/compilation.h"

namespace belay::compiler {

/// Fills in `site.rest`, from the argument `first` on, with the help of those of the facts that may be the call's.
/// `site.call` becomes one of them or null.
void describeRest(const llvm::CallBase& call, unsigned first, llvm::ArrayRef<const CallFact*> facts,
                  const Compilation& compilation, MarkedSite& site);

}  // namespace belay::compiler
