// The driver's own flags, which choose the kinds of finding that a file is built to catch.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/raw_ostream.h>

#include "abi/kinds.h"

namespace belay::driver {

inline constexpr llvm::StringLiteral kOwnFlagPrefix = "--belay";
inline constexpr llvm::StringLiteral kHelpFlag = "--belay-help";

/// The kinds that `flags` leave off. Enabling or disabling a kind overrides the level, wherever the level stands.
llvm::Expected<abi::KindSet> disabledKinds(llvm::ArrayRef<llvm::StringRef> flags);

void printHelp(llvm::StringRef command, llvm::raw_ostream& out);

}  // namespace belay::driver
