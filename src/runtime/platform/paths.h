// Paths and folders, without the C library's allocator.
#pragma once

#include <sys/stat.h>

#include <climits>

#include "abi/results.h"
#include "runtime/platform/text.h"

namespace belay::runtime {

/// So that the program may change directory.
inline void appendAbsolute(Text& out, std::string_view path) {
  char folder[PATH_MAX];
  if (!path.starts_with('/') && systemCall(SYS_getcwd, folder, sizeof folder) > 0) out << folder << '/';
  out << path;
}

/// As `mkdir -p`. Returns 0 or a negated error number.
inline long makeFolders(char* path) {
  for (char* end = path + 1; *end != 0; ++end) {
    if (*end != '/') continue;
    *end = 0;
    systemCall(SYS_mkdir, path, 0777);
    *end = '/';
  }
  const long result = systemCall(SYS_mkdir, path, 0777);
  return result == -EEXIST ? 0 : result;
}

inline std::uint64_t stampOfFile(const char* path) {
  struct stat status{};
  systemCall(SYS_stat, path, &status);
  return abi::stampOfFile(status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

}  // namespace belay::runtime
