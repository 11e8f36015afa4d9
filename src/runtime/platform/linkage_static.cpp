#include <unistd.h>

#include <cstdlib>

#include "abi/layout.h"
#include "abi/options.h"
#include "runtime/platform/linkage.h"

namespace belay::runtime {

const bool kLinkedStatically = true;

void* cxxLibraryFunction(const char* /*name*/, void* linked) { return linked; }

extern "C" [[gnu::visibility("hidden")]] const char kLinkedToolPath[] __asm__(BELAY_TOOL_SYMBOL);
static_assert(abi::kToolPathWords == 8 * 8);
__asm__(".pushsection .data.rel.ro, \"aw\"; " BELAY_TOOL_SYMBOL
        ":;"
        ".irpc high, 01234567; .irpc low, 01234567;"
        ".quad " BELAY_TOOL_SYMBOL "\\high\\()\\low; .weak " BELAY_TOOL_SYMBOL
        "\\high\\()\\low;"
        ".endr; .endr; .byte 0; .popsection");

// A static program has no library whose place would tell, so it looks where it was linked and then along PATH.
void appendToolPath(Text& path) {
  if (systemCall(SYS_access, kLinkedToolPath, X_OK) == 0) {
    path << kLinkedToolPath;
    return;
  }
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
}

}  // namespace belay::runtime
