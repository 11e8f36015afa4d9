// Gives bounds and lifetimes to the pieces that a program's own allocators hand out.
#pragma once

#include <llvm/IR/Module.h>

#include "compiler/compilation.h"

namespace clang {
class ASTContext;
}

namespace belay::compiler {

/// What a member function of the program's own `std::pmr::memory_resource` does to its pieces.
enum class ResourceRole : std::uint8_t { None, Gives, Takes, Changes };

struct PoolFacts {
  llvm::StringMap<ResourceRole> members;  ///< By symbol.
};

void collectPoolFacts(clang::ASTContext& context, Compilation& compilation);

/// Finds the functions of pools, before any other mark is made.
void markPools(llvm::Module& module, Compilation& compilation);

/// After all other marks.
void markPieces(llvm::Module& module, Compilation& compilation);

/// Around everything else that has been emitted, if the function is a pool's.
void emitPoolScope(llvm::Function& function);

bool callsPoisoner(const llvm::Module& module);

/// Whether an access there needs its check even where it is known to lie in a variable.
bool mayBePoisoned(const llvm::Value& pointer, const Compilation& compilation);

/// Code that poisons memory may hold a provenance from before that, so in its file each access asks by its address too.
void markPoisonTests(llvm::Function& function, Compilation& compilation);

}  // namespace belay::compiler
