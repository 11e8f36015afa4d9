// The checks of the strict level that the compiler makes.
#pragma once

#include <llvm/IR/Module.h>

#include "compiler/compilation.h"

namespace clang {
class ASTContext;
}

namespace belay::compiler {

void collectStrictFacts(clang::ASTContext& context, Compilation& compilation);

/// Before any other mark is made.
void markStrict(llvm::Module& module, Compilation& compilation);

}  // namespace belay::compiler
