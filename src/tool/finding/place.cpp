#include "tool/finding/place.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/xxhash.h>

namespace belay::tool {

const Frame& placeOf(const Stack& stack) {
  static const Frame kNowhere;
  if (stack.empty()) return kNowhere;
  // A destructor with no line is one that the compiler wrote, to carry out its caller's `delete`.
  const auto own = llvm::find_if(stack, [](const Frame& frame) {
    return frame.origin == Origin::User && (frame.hasLine() || !frame.function.contains('~'));
  });
  return own == stack.end() ? stack.front() : *own;
}

const Frame* libraryEntryOf(const Stack& stack) {
  const Frame* place = &placeOf(stack);
  return stack.empty() || place == stack.data() ? nullptr : place - 1;
}

std::uint64_t fingerprintOf(const Finding& finding) {
  const auto where = [](const Frame& place) {
    return place.hasLine() ? llvm::formatv("{0}:{1}", place.file.normalPath(), place.line).str()
                           : llvm::formatv("{0}+{1}", place.module, place.offset).str();
  };
  // Each call of a wrapper such as a logging function can have a fault of its own.
  return llvm::xxh3_64bits(std::string(abi::nameOf(finding.kind)) + " " + where(placeOf(finding.stack)) +
                           (finding.related ? " " + where(*finding.related) : ""));
}

}  // namespace belay::tool
