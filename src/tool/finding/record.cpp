#include "tool/finding/record.h"

#include "tool/finding/schema.h"

namespace belay::tool {

void replaceInnermost(Stack& stack, Stack& sites) {
  if (sites.empty()) return;
  if (!stack.empty()) {
    for (Frame& site : sites) {
      site.module = stack.front().module;
      site.offset = stack.front().offset;
    }
    stack.erase(stack.begin());
  }
  stack.insert(stack.begin(), sites.begin(), sites.end());
}

llvm::Expected<Finding> parseRecord(llvm::StringRef json) { return fromJson<Finding>(json, "record"); }

llvm::StringRef nameOf(Operation operation) { return namesOf(operation)[llvm::to_underlying(operation)]; }

}  // namespace belay::tool
