// Holds declarations to their definitions, and indirect calls to their callees.
#pragma once

#include <llvm/IR/Module.h>

#include "abi/signatures.h"
#include "compiler/compilation.h"

namespace clang {
class ASTContext;
}

namespace belay::compiler {

class Descriptors;

void collectSignatureFacts(clang::ASTContext& context, Compilation& compilation);

/// Before any other mark is made.
void markSignatures(llvm::Module& module, Compilation& compilation);

/// What is to stand before the function's entry, if anything. It lists the function for the runtime.
std::optional<abi::Signature> signatureOf(const llvm::Function& function, Compilation& compilation);

/// After every function has been emitted.
void emitSignatures(llvm::Module& module, Compilation& compilation, Descriptors& descriptors);

}  // namespace belay::compiler
