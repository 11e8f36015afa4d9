// Gives bounds and lifetimes to the pieces that a program's own allocators hand out.
#pragma once

#include <llvm/IR/Module.h>

#include "compiler/compilation.h"

namespace clang {
class ASTContext;
}

namespace belay::compiler {

void collectPoolFacts(clang::ASTContext& context, Compilation& compilation);

/// Before any other mark is made.
void markPools(llvm::Module& module, Compilation& compilation);

}  // namespace belay::compiler
