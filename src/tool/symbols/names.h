// Function and type names, cut down to what a reader needs.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace belay::tool {

/// Demangles a symbol, without its return type, parameters or clone suffix, and shortens it. Other names are shortened.
std::string functionName(llvm::StringRef symbol);

/// Drops the standard library's inline namespaces and ABI tags, and writes long template argument lists as `<...>`.
std::string shortenName(llvm::StringRef name);

}  // namespace belay::tool
