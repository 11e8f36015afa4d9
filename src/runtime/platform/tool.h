// Runs the `belay` command for work that needs libraries which must stay out of the checked process.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace belay::runtime {

struct ToolResult {
  int status;
  std::string_view output;
};

/// Finds the command; call it at start-up, before the program can change directory.
void locateTool();

/// Runs `belay COMMAND [ARGUMENT]` on `input`. Returns nothing if it could not be run to its end.
/// The program sees no child, signal or descriptor. One thread at a time, with signals blocked.
std::optional<ToolResult> runTool(const char* command, const char* argument, std::string_view input,
                                  std::span<char> output);

}  // namespace belay::runtime
