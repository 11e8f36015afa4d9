// The runtime cannot demangle, so it names a class in a headline by the symbol of its type's name.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace belay::tool {

/// Turns a quoted `_ZTS6Circle` in the headline into `Circle`.
std::string withClassName(llvm::StringRef headline);

}  // namespace belay::tool
