// What a command line asks of Clang, read with Clang's own option table.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/Error.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace belay::driver {

enum class Link : std::uint8_t { None, Dynamic, Static };

struct Invocation {
  std::vector<llvm::StringRef> ownFlags;
  std::vector<llvm::StringRef> arguments;    ///< Clang's, up to any `--`.
  std::vector<llvm::StringRef> afterDashes;  ///< From `--` on, where every word is an input.
  bool builds = false;                       ///< False where Clang will only answer a query or refuse the line.
  Link link = Link::None;
  bool isProbe = false;  ///< A build system is finding something out, and must get the answer of plain Clang.
  bool usesFuzzer = false;
  std::optional<std::string> refusal;  ///< Why Belay cannot check this build.
};

/// Expands response files into `storage`, which must outlive the result, as must `commandLine`.
llvm::Expected<Invocation> readInvocation(llvm::ArrayRef<const char*> commandLine, llvm::BumpPtrAllocator& storage);

}  // namespace belay::driver
