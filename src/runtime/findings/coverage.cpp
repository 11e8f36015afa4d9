// Sends a module's counts to the results folder, with what is needed to read them where the module is not.
#include <unistd.h>

#include "runtime/findings/report.h"
#include "runtime/platform/modules.h"
#include "runtime/platform/paths.h"
#include "runtime/platform/tool.h"
#include "runtime/results/log.h"

namespace belay::abi {

using namespace runtime;

const char* belay_coverageFile(const void* inModule) {
  const std::optional<Module> module = keepsResults() ? moduleAt(addressOf(inModule)) : std::nullopt;
  if (!module) return nullptr;
  if (resultsFolder().contains('%')) {
    die("Clang cannot write coverage to ", resultsFolder(), ", since that path has a '%'");
  }
  const char* file = pathOf(*module);
  Text stem({allocateInternal<char>(PATH_MAX), PATH_MAX});
  stem << resultsFolder() << '/' << kCoverageFolder << '/' << Digits{checksumOf(file, runtime::stampOfFile(file))};
  char sources[PATH_MAX];
  Text(sources) << stem.view() << kCoverageSourcesSuffix;
  if (systemCall(SYS_access, sources, F_OK) != 0) {
    const SignalsBlocked blocked;
    const Locked locked(reportLock);
    char complaint[1024];
    const std::optional<ToolResult> result =
        runTool({"internal-keep-coverage", file, stem.terminated()}, "", complaint);
    printError(result ? result->output : "belay: warning: coverage needs the belay command, which could not be run\n");
  }
  // With `%m`, the processes of one machine add to one file.
  return (stem << ".%h.%m" << kCoverageCountsSuffix).terminated();
}

}  // namespace belay::abi
