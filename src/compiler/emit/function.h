// Plans and emits one function.
#pragma once

#include "compiler/emit/descriptors.h"
#include "compiler/emit/leaks/leaks.h"
#include "compiler/optimize/destroyers.h"

namespace belay::compiler {

/// Brings the function into the shape that planning expects.
void prepareFunction(llvm::Function& function, Compilation& compilation, const Destroyers& destroyers);

/// `contained` holds the globals whose address never escapes, and is as it was on return.
void emitFunction(llvm::Function& function, Compilation& compilation, Descriptors& descriptors,
                  const CallGraphFacts& graph, llvm::DenseSet<const llvm::Value*>& contained, bool optimised);

}  // namespace belay::compiler
