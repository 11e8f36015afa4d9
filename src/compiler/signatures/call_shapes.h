// The shapes of functions and calls, as Clang has lowered them; see abi/shapes.h.
#pragma once

#include <llvm/IR/InstrTypes.h>

#include <string>

namespace belay::compiler {

/// `isPromoted` is for a definition without a prototype.
std::string shapeOf(const llvm::Function& function, bool isPromoted);
std::string shapeOf(const llvm::CallBase& call);

/// A C type of that shape, for where the source states none.
std::string spell(llvm::StringRef shape);

}  // namespace belay::compiler
