#include "runtime/findings/settings.h"

#include <sys/auxv.h>
#include <unistd.h>

#include <cstdlib>

#include "runtime/platform/text.h"
#include "runtime/platform/tool.h"

extern "C" [[gnu::weak, gnu::visibility("default")]] const char kProbeMark __asm__(BELAY_PROBE_SYMBOL);

namespace belay::runtime {
namespace {

constexpr char kSettingsFile[] = "belay.toml";

void apply(std::string_view settings, std::string_view source) {
  const std::optional<abi::OptionError> error = abi::parseOptions(options, settings);
  if (!error) return;
  char buffer[2048];
  Text message(buffer);
  message << "belay: error in " << source << ": ";
  abi::describe(*error, message);
  printError((message << '\n').view());
  exitNow(1);
}

void applySettingsFile() {
  char output[4096];
  const SignalsBlocked blocked;
  const std::optional<ToolResult> result = runTool("internal-options", kSettingsFile, "", output);
  if (!result) die("reading ", kSettingsFile, " needs the belay command, which could not be run");
  if (result->status != 0) {
    printError(result->output);
    exitNow(1);
  }
  apply(result->output, kSettingsFile);
}

}  // namespace

constinit abi::Options options;

void loadOptions() {
  if (&kProbeMark != nullptr) {
    options.disabled = abi::kindsAt(abi::Level::Strict);
    return;
  }
  if (getauxval(AT_SECURE) != 0) return;  // a set-uid program takes no orders from whoever started it
  if (systemCall(SYS_access, kSettingsFile, F_OK) == 0) applySettingsFile();
  if (const char* settings = secure_getenv("BELAY_OPTIONS")) apply(settings, "BELAY_OPTIONS");
}

}  // namespace belay::runtime
