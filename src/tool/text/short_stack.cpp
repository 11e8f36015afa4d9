#include "tool/text/short_stack.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include "tool/wording/phrases.h"

namespace belay::tool {
namespace {

using Frames = llvm::ArrayRef<Frame>;

bool isOwn(const Frame& frame) { return frame.origin == Origin::User; }

std::string ownLine(const Frame& frame, std::size_t times) {
  return (frame.function.empty() ? "" : frame.function + " at ") + frame.location() +
         (times > 1 ? " (" + counted(times, "time") + ")" : "");
}

/// Names a run by its outermost frame, which is the one that the user's code calls.
std::string libraryLine(Frames run) {
  const Frame& entry = run.back();
  const std::string home = llvm::sys::path::filename(entry.hasLine() ? entry.file.name : entry.module).str();
  return (entry.function.empty() ? entry.location() : entry.function + " in " + home) +
         (run.size() > 1 ? " (and " + counted(run.size() - 1, "library frame") + " inside it)" : "");
}

}  // namespace

Frames withoutStartUp(Frames frames) {
  const auto* main = llvm::find_if(frames, [](const Frame& frame) { return frame.function == "main"; });
  if (main != frames.end()) return {frames.begin(), main + 1};
  if (llvm::none_of(frames, isOwn)) return frames;
  while (!isOwn(frames.back())) frames = frames.drop_back();
  return frames;
}

std::vector<std::string> shortStack(const Stack& stack, std::size_t mostLines) {
  Frames frames = withoutStartUp(stack);
  const bool foldsLibraries = llvm::any_of(frames, isOwn);
  std::vector<std::string> lines;
  while (!frames.empty()) {
    if (lines.size() + 1 >= mostLines && frames.size() > 1) {
      lines.push_back("... and " + counted(frames.size(), "more frame"));
      break;
    }
    const Frame& first = frames.front();
    const bool folded = foldsLibraries && !isOwn(first);
    const Frames run = frames.take_while([&](const Frame& frame) {
      return folded ? !isOwn(frame) : frame.function == first.function && frame.location() == first.location();
    });
    lines.push_back(folded ? libraryLine(run) : ownLine(first, run.size()));
    frames = frames.drop_front(run.size());
  }
  return lines;
}

}  // namespace belay::tool
