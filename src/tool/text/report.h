// Lays out a finding for a terminal or a log.
#pragma once

#include <llvm/Support/raw_ostream.h>

#include "tool/text/snippets.h"
#include "tool/wording/details.h"

namespace belay::tool {

/// Only the first line has the form of a compiler's error. `last` go at the end.
void printReport(const Finding& finding, const Snippets& sources, bool color, llvm::raw_ostream& out,
                 llvm::ArrayRef<Section> last = {});

}  // namespace belay::tool
