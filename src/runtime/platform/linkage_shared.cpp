#include <dlfcn.h>

#include <initializer_list>

#include "runtime/platform/linkage.h"
#include "runtime/platform/lock.h"
#include "runtime/platform/modules.h"

namespace belay::runtime {

const bool kLinkedStatically = false;

void* nextDefinition(const char* name, void*& cache) {
  void* definition = loadRelaxed(cache);
  if (definition == nullptr) {
    definition = dlsym(RTLD_NEXT, name);
    if (definition == nullptr) die("the C library has no ", name);
    storeRelaxed(cache, definition);
  }
  return definition;
}

void* cxxLibraryFunction(const char* name, void* linked) {
  if (linked != nullptr) return linked;
  for (const char* library : {"libstdc++.so.6", "libc++.so.1"}) {
    if (void* handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD)) return dlsym(handle, name);
  }
  return nullptr;
}

void appendToolPath(Text& path) {
  const std::string_view library = moduleAt(addressOf(&appendToolPath)).value_or(Module{}).path;
  path << std::string_view(library.data(), library.rfind('/') + 1) << "../../bin/belay";
}

}  // namespace belay::runtime
