#pragma once

#include "compiler/compilation.h"

namespace llvm {
class PassBuilder;
}

namespace belay::compiler {

/// `compilation` must outlive the passes.
void addPasses(llvm::PassBuilder& builder, Compilation& compilation);

}  // namespace belay::compiler
