#include "compiler/pools/pools.h"

namespace belay::compiler {

void collectPoolFacts(clang::ASTContext& /*context*/, Compilation& /*compilation*/) {}

void markPools(llvm::Module& /*module*/, Compilation& /*compilation*/) {}

}  // namespace belay::compiler
