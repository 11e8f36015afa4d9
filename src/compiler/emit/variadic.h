// Lets the check of a format learn what is behind a `va_list`: each variadic call says what it passes, and each
// variadic function ties that to the lists that it starts.
#pragma once

#include "compiler/emit/provenance.h"

namespace belay::compiler {

void emitVariadicCalls(const Emission& emission, llvm::ArrayRef<llvm::Instruction*> instructions);

}  // namespace belay::compiler
