#include "compiler/strict/strict.h"

namespace belay::compiler {

void collectStrictFacts(clang::ASTContext& /*context*/, Compilation& /*compilation*/) {}

void markStrict(llvm::Module& /*module*/, Compilation& /*compilation*/) {}

}  // namespace belay::compiler
