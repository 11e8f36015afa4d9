#include <unistd.h>

#include <cstdlib>

#include "abi/options.h"
#include "runtime/platform/linkage.h"

namespace belay::runtime {

const bool kLinkedStatically = true;

void* cxxLibraryFunction(const char* /*name*/, void* linked) { return linked; }

// A static program has no library whose place would tell, so it looks along PATH and then where Belay was built.
void appendToolPath(Text& path) {
  const char* variable = secure_getenv("PATH");
  for (std::string_view folders = variable != nullptr ? variable : ""; !folders.empty();) {
    char buffer[1024];
    Text candidate(buffer);
    candidate << abi::takeField(folders, ":") << "/belay";
    if (systemCall(SYS_access, candidate.terminated(), X_OK) == 0) {
      path << candidate.view();
      return;
    }
  }
  path << BELAY_BIN_DIR "/belay";
}

}  // namespace belay::runtime
