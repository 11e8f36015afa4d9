#include "tool/finding/frame.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace belay::tool {

std::string SourceFile::path() const {
  return directory.empty() || llvm::sys::path::is_absolute(name) ? name : directory + "/" + name;
}

std::string SourceFile::normalPath() const {
  llvm::SmallString<128> normal(path());
  llvm::sys::path::remove_dots(normal, /*remove_dot_dot=*/true);
  return std::string(normal);
}

std::string Frame::location() const {
  if (hasLine()) return file.name + ":" + std::to_string(line) + ":" + std::to_string(std::max(column, 1U));
  return llvm::formatv("{0}+{1:x}", module.empty() ? "<unknown>" : llvm::sys::path::filename(module), offset);
}

}  // namespace belay::tool
