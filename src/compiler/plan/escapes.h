// Whether a variable needs records: it does when code that cannot see its bounds may come by a pointer to it.
#pragma once

#include <llvm/IR/Instructions.h>

#include "compiler/plan/origins.h"

namespace belay::compiler {

/// `origins` is that of the local's function, and null for a global.
bool escapes(llvm::Value& variable, const Origins* origins);

/// Whether the integer made from a pointer may be made a pointer again, rather than only measured or compared.
bool mayBecomePointer(const llvm::Value& integer);

}  // namespace belay::compiler
