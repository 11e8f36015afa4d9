#include "tool/results/repository.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace belay::tool {

using llvm::StringRef;
namespace fs = llvm::sys::fs;

std::string repositoryOf(StringRef path) {
  StringRef linked;  // A submodule, like a second working tree, has only a file.
  for (StringRef folder = llvm::sys::path::parent_path(path); folder.size() > 1;
       folder = llvm::sys::path::parent_path(folder)) {
    for (const char* mark : {"/.git", "/.hg", "/.svn", "/.jj"}) {
      if (fs::is_directory(folder + mark)) return folder.str();
    }
    if (fs::exists(folder + "/.git")) linked = folder;
  }
  return linked.str();
}

std::string commonFolder(StringRef folder, StringRef path) {
  while (folder.size() > 1 && relativeTo(folder, path) == path) folder = llvm::sys::path::parent_path(folder);
  return folder == "/" ? "" : folder.str();
}

StringRef relativeTo(StringRef root, StringRef path) {
  StringRef rest = path;
  return !root.empty() && rest.consume_front(root) && rest.consume_front("/") ? rest : path;
}

std::string absolutePath(StringRef path) {
  llvm::SmallString<128> whole(path);
  if (!path.empty() && !fs::make_absolute(whole)) llvm::sys::path::remove_dots(whole, /*remove_dot_dot=*/true);
  return std::string(whole);
}

}  // namespace belay::tool
