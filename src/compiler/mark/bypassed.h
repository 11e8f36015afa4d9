// Clang marks no scope for a variable that a jump may bypass, which is all of them where there is a computed `goto`.
// Such a pointer would be carried round the function's loops, only to be lost when it is next initialised.
#pragma once

#include <llvm/IR/Instructions.h>

namespace belay::compiler {

/// Gives each such pointer a scope from its initialiser to wherever that no longer dominates, which holds the true one.
void giveScopesToBypassed(llvm::Function& function,
                          llvm::function_ref<bool(llvm::AllocaInst&, const llvm::DILocation& store)> initialises);

}  // namespace belay::compiler
