#include "tool/results/folders.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include "abi/results.h"
#include "tool/text/glyphs.h"

namespace belay::tool {

namespace fs = llvm::sys::fs;

llvm::Expected<Folders> Folders::open(llvm::ArrayRef<std::string> paths) {
  Folders folders;
  for (const std::string& path : paths) {
    std::error_code error;
    fs::recursive_directory_iterator next(path, error, /*follow_symlinks=*/false);
    if (error) return llvm::createStringError("cannot read the results folder " + path + ": " + error.message());
    while (next != fs::recursive_directory_iterator()) {
      const std::string file = next->path();
      if (next->type() == fs::file_type::regular_file || fs::is_regular_file(file)) folders.add(file);
      if (next.increment(error); error) warnOf(file, llvm::errorCodeToError(error));
    }
  }
  return folders;
}

void Folders::add(const std::string& path) {
  const auto sizeOf = [](const std::string& file) {
    std::uint64_t size = 0;
    return fs::file_size(file, size) ? 0 : size;
  };
  const auto [known, isNew] = byName_.try_emplace(llvm::sys::path::filename(path).str(), path);
  if (isNew || fs::equivalent(known->second, path)) return;
  // Counts of coverage are named for a build and a machine, not for one run.
  if (path.ends_with(abi::kCoverageCountsSuffix))
    byName_.try_emplace(known->first + path, path);
  else if (sizeOf(path) > sizeOf(known->second))
    known->second = path;
}

std::vector<std::string> Folders::files(llvm::StringRef suffix, llvm::StringRef prefix) const {
  std::vector<std::string> found;
  for (auto next = byName_.lower_bound(prefix); next != byName_.end() && next->first.starts_with(prefix); ++next) {
    if (next->first.ends_with(suffix)) found.push_back(next->second);
  }
  return found;
}

void warnOf(llvm::StringRef path, llvm::Error error) {
  llvm::errs() << printable("belay: warning: " + path.str() + ": " + llvm::toString(std::move(error))) << "; skipped\n";
}

}  // namespace belay::tool
