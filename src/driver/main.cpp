// belay-cc and belay-c++. Each is built from this file, with its own BELAY_COMMAND and BELAY_CLANG.
#include <llvm/ADT/STLExtras.h>

#include "driver/checks.h"
#include "driver/command.h"
#include "driver/invocation.h"
#include "driver/launch.h"

int main(int argc, const char** argv) {
  using namespace belay::driver;
  const llvm::ExitOnError orExit(BELAY_COMMAND ": error: ");

  llvm::BumpPtrAllocator storage;
  const Invocation invocation = orExit(readInvocation({argv + 1, argv + argc}, storage));
  if (llvm::is_contained(invocation.ownFlags, kHelpFlag)) {
    printHelp(BELAY_COMMAND, llvm::outs());
    return 0;
  }
  const Checks checks = orExit(chooseChecks(invocation.ownFlags));
  if (invocation.refusal) orExit(llvm::createStringError(llvm::Twine(*invocation.refusal)));
  orExit(becomeClang(BELAY_CLANG, orExit(clangArguments(invocation, checks))));
}
