// Finds the inputs of a link that another version of Belay has built.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace belay::driver {

/// Says which it is. A library that the linker finds by itself fails to link or load, with the versioned symbol's name.
std::optional<std::string> findOldObject(llvm::ArrayRef<llvm::StringRef> inputs);

}  // namespace belay::driver
