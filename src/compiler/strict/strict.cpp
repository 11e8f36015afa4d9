#include "compiler/strict/strict.h"

#include "compiler/mark/mark.h"
#include "compiler/strict/checks.h"

namespace belay::compiler {

void markStrict(llvm::Module& module, Compilation& compilation) {
  if (!compilation.strictFacts) return;
  replaceHandlers(module, compilation);
  for (llvm::Function& function : module) {
    if (isUntouchable(function)) continue;
    if (compilation.checks(abi::Kind::StrayPointer)) markStrayPointers(function, compilation);
    if (compilation.checks(abi::Kind::UnrelatedPointers)) markUnrelatedPointers(function, compilation);
  }
}

}  // namespace belay::compiler
