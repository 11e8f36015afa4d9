#include "compiler/signatures/signatures.h"

namespace belay::compiler {

void collectSignatureFacts(clang::ASTContext& /*context*/, Compilation& /*compilation*/) {}

void markSignatures(llvm::Module& /*module*/, Compilation& /*compilation*/) {}
void emitSignatures(llvm::Module&, Compilation&, Descriptors&) {}
}  // namespace belay::compiler
