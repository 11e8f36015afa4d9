// Lays out a finding for a terminal or a log.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include "tool/finding/finding.h"

namespace belay::tool {

/// Only the first line has the form of a compiler's error. Excerpts are read from `sources`.
void printReport(const Finding& finding, llvm::vfs::FileSystem& sources, bool color, llvm::raw_ostream& out);

}  // namespace belay::tool
