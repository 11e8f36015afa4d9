#include "tool/symbols/origin.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include <array>

namespace belay::tool {
namespace {

bool startsWithAny(llvm::StringRef text, std::initializer_list<llvm::StringRef> prefixes) {
  return llvm::any_of(prefixes, [text](llvm::StringRef prefix) { return text.starts_with(prefix); });
}

}  // namespace

Origin originOfModule(llvm::StringRef path) {
  const llvm::StringRef name = llvm::sys::path::filename(path);
  if (name.starts_with("libbelay_rt.")) return Origin::Runtime;
  const bool system =
      startsWithAny(SourceFile{.name = path.str(), .directory = {}}.normalPath(),
                    {"/usr/lib/", "/usr/lib64/", "/lib/", "/lib64/"}) ||
      startsWithAny(name, {"libc.so", "libm.so", "libstdc++.so", "libc++.so", "libgcc_s.so", "ld-linux", "linux-vdso"});
  return system ? Origin::SystemLibrary : Origin::User;
}

bool isInSystemHeader(const Frame& frame) {
  if (frame.file.name.empty()) return startsWithAny(frame.function, {"std::", "__gnu_cxx::"});
  // A compiler may be installed anywhere, and has its headers with it.
  const std::string path = frame.file.normalPath();
  return startsWithAny(path, {"/usr/include/", "/usr/lib/", "/usr/local/include/"}) ||
         llvm::any_of(std::array{"/include/c++/", "/lib/gcc/", "/lib/clang/"},
                      [&](const char* part) { return path.contains(part); });
}

bool isRuntimeFunction(llvm::StringRef name) {
  return startsWithAny(name, {"belay::", "__belay_", "__wrap_", "operator new", "operator delete"}) ||
         llvm::is_contained({"malloc", "calloc", "realloc", "reallocarray", "free", "aligned_alloc", "memalign",
                             "posix_memalign", "valloc", "pvalloc"},
                            name);
}

}  // namespace belay::tool
