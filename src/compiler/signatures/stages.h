// The two halves of `markSignatures`.
#pragma once

#include <llvm/IR/Module.h>

#include "compiler/compilation.h"
#include "compiler/signatures/facts.h"

namespace belay::compiler {

/// Lists the declarations that the file uses, and the definitions that other files can.
void listDeclarations(llvm::Module& module, Compilation& compilation);

void markIndirectCalls(llvm::Module& module, Compilation& compilation);

/// Whether it is the marker for such a call, which is the first to use the pointer.
bool checksIndirectCall(const llvm::Instruction& instruction);

/// Whether the call reaches a function by way of a pointer or a cast, and so not as its declaration says.
bool bypassesDeclaration(const llvm::CallBase& call, const SignatureFacts& facts);

/// The function that is defined here, with no key or role yet.
ListedSymbol describeDefinition(const llvm::Function& function, const SignatureFacts& facts);

/// Holds a callee's shape while the optimiser runs.
inline constexpr llvm::StringRef kShapeAttribute = "belay-shape";

}  // namespace belay::compiler
