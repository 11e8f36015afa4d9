// Holds declarations to their definitions, and indirect calls to their callees.
#pragma once

#include <llvm/IR/Module.h>

#include "compiler/compilation.h"

namespace clang {
class ASTContext;
}

namespace belay::compiler {
class Descriptors;
void collectSignatureFacts(clang::ASTContext& context, Compilation& compilation);

/// Before any other mark is made.
void markSignatures(llvm::Module& module, Compilation& compilation);

/// After every function has been emitted.
void emitSignatures(llvm::Module& module, Compilation& compilation, Descriptors& descriptors);

}  // namespace belay::compiler
