// Gives the globals that need records their padding, and lists them for the runtime.
#pragma once

#include "compiler/emit/descriptors.h"

namespace belay::compiler {

/// Whether Belay may move the variable and give it records.
bool canBeBlock(const llvm::GlobalVariable& global);

/// Replaces the globals, so it comes after everything else that refers to them.
void emitGlobals(llvm::Module& module, Descriptors& descriptors, llvm::ArrayRef<llvm::GlobalVariable*> blocks);

/// Makes the module's loading and unloading known to the runtime.
void emitRegistration(llvm::Module& module, const Compilation& compilation, bool optimised);

/// The same for its `abi::SymbolTable`s.
void emitSymbolRegistration(llvm::Module& module);

}  // namespace belay::compiler
