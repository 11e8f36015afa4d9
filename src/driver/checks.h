// The driver's own flags, which choose the kinds of finding that a file is built to catch.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/raw_ostream.h>
#include <vector>

#include "abi/kinds.h"

namespace belay::driver {

inline constexpr llvm::StringLiteral kOwnFlagPrefix = "--belay";
inline constexpr llvm::StringLiteral kHelpFlag = "--belay-help";

struct Checks {
  abi::Level level;
  abi::KindSet disabled;
  std::vector<std::string> modelFiles;
  bool countsCoverage;
};

/// Enabling or disabling a kind overrides the level, wherever the level stands.
llvm::Expected<Checks> chooseChecks(llvm::ArrayRef<llvm::StringRef> flags);

void printHelp(llvm::StringRef command, llvm::raw_ostream& out);

}  // namespace belay::driver
