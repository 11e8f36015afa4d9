#include "driver/old_objects.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include <cstring>

#include "abi/layout.h"

namespace belay::driver {

std::optional<std::string> findOldObject(llvm::ArrayRef<llvm::StringRef> inputs) {
  constexpr llvm::StringLiteral kSymbol = "__belay_addModule_v";  // every checked file refers to it
  const llvm::StringRef ours = llvm::StringRef(BELAY_ABI_SUFFIX).drop_front(2);
  for (const llvm::StringRef path : inputs) {
    if (!llvm::sys::fs::is_regular_file(path)) continue;
    const auto file = llvm::MemoryBuffer::getFile(path, false, false);
    llvm::StringRef rest = file ? (*file)->getBuffer() : "";
    if (!rest.starts_with("\177ELF") && !rest.starts_with("!<arch>")) continue;
    while (const void* found = memmem(rest.data(), rest.size(), kSymbol.data(), kSymbol.size())) {
      rest = rest.drop_front(static_cast<const char*>(found) - rest.data() + kSymbol.size());
      const llvm::StringRef version = rest.take_while(llvm::isDigit);
      if (version.empty() || version == ours || !rest.drop_front(version.size()).starts_with('\0')) continue;
      return (path + " was built by another version of Belay (ABI " + version + ", and this is " + ours +
              "); rebuild it")
          .str();
    }
  }
  return std::nullopt;
}

}  // namespace belay::driver
