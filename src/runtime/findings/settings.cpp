#include "runtime/findings/settings.h"

#include <sys/auxv.h>
#include <unistd.h>

#include <cstdlib>

#include "runtime/platform/paths.h"
#include "runtime/platform/text.h"
#include "runtime/platform/tool.h"

extern "C" [[gnu::weak, gnu::visibility("default")]] const char kProbeMark __asm__(BELAY_PROBE_SYMBOL);

namespace belay::runtime {
namespace {

char settingsPath[PATH_MAX];

void apply(std::string_view settings) {
  const std::optional<abi::OptionError> error = abi::parseOptions(options, settings);
  if (!error) return;
  char buffer[2048];
  Text message(buffer);
  message << "belay: error in BELAY_OPTIONS: ";
  abi::describe(*error, message);
  printError((message << '\n').view());
  exitNow(1);
}

void applySettingsFile(std::string_view name) {
  static char output[2 * PATH_MAX];
  Text(settingsPath) << name;
  const SignalsBlocked blocked;
  std::optional<ToolResult> result = runTool({"internal-options", settingsPath}, "", output);
  if (!result || result->output.empty()) die("reading ", name, " needs the belay command, which could not be run");
  if (result->status != 0) {
    printError(result->output);
    exitNow(1);
  }
  suppressing = static_cast<abi::Suppressing>(result->output.front());
  abi::takeField(result->output, "\n");
  while (!result->output.empty()) {
    std::string_view value = abi::takeField(result->output, "\n");
    const std::string_view option = abi::takeField(value, "=");
    abi::setOption(options, option, value);
  }
  Text path(settingsPath);
  appendAbsolute(path, name);
}

}  // namespace

constinit abi::Options options;
abi::Suppressing suppressing = abi::Suppressing::Nothing;

const char* suppressionsFile() { return suppressing != abi::Suppressing::Nothing ? settingsPath : nullptr; }

void loadOptions() {
  if (&kProbeMark != nullptr) {
    options.disabled = abi::kindsAt(abi::Level::Strict);
    return;
  }
  if (getauxval(AT_SECURE) != 0) return;  // a set-uid program takes no orders from whoever started it
  const char* variable = secure_getenv("BELAY_OPTIONS");
  const std::string_view settings = variable != nullptr ? variable : "";
  apply(settings);
  if (!options.config.empty()) {
    applySettingsFile(options.config);
  } else if (systemCall(SYS_access, abi::kSettingsFile, F_OK) == 0) {
    applySettingsFile(abi::kSettingsFile);
  }
  apply(settings);  // they win
}

}  // namespace belay::runtime
