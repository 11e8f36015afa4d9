// Finds the files in results folders.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <map>

namespace belay::tool {

class Folders {
 public:
  /// Looks in their subfolders too. Of two copies of a file, the longer counts.
  static llvm::Expected<Folders> open(llvm::ArrayRef<std::string> paths);

  /// In the order of their names.
  [[nodiscard]] std::vector<std::string> files(llvm::StringRef suffix, llvm::StringRef prefix = "") const;

 private:
  void add(const std::string& path);

  std::map<std::string, std::string, std::less<>> byName_;
};

/// Names a file that is skipped, wholly or in part.
void warnOf(llvm::StringRef path, llvm::Error error);

}  // namespace belay::tool
