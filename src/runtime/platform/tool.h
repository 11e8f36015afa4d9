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

/// Runs `belay` on `input`, with those of up to six arguments that are not null. Returns nothing if it could not be run
/// to its end.
/// The program sees no child, signal or descriptor. One thread at a time, with signals blocked.
std::optional<ToolResult> runTool(std::initializer_list<const char*> arguments, std::string_view input,
                                  std::span<char> output);

long runAside(long (*body)(void*), void* context);

/// Runs system calls in a child that shares our memory but has descriptors of its own, all free. With signals blocked.
template <typename Body>
long runAside(Body body) {
  return runAside([](void* context) { return (*static_cast<Body*>(context))(); }, &body);
}

}  // namespace belay::runtime
