// What a report says below its headline, as sentences that any output format can lay out.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

#include "tool/finding/finding.h"

namespace belay::tool {

struct Section {
  llvm::StringRef label;
  std::vector<std::string> lines;  ///< None where it does not apply.
};

struct Details {
  Section event;   ///< The operation, its size, address and thread; or what was lost.
  Section cycle;   ///< Who points at whom.
  Section block;   ///< The block and member, and where the access lies against them.
  Section advice;  ///< The usual cause, where the finding points to one.
};

Details detailsOf(const Finding& finding);

}  // namespace belay::tool
