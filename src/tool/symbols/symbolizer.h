// Turns the addresses in a finding into functions, lines and expressions. It reads local files only.
#pragma once

#include <llvm/ADT/StringMap.h>

#include "tool/finding/finding.h"
#include "tool/symbols/module.h"

namespace belay::tool {

/// Keeps modules open, so one instance should serve all the findings of a run.
class Symbolizer {
 public:
  Symbolizer();

  /// Expands every stack to source frames, drops the runtime's, and finds the type of a block from `new`.
  void symbolize(Finding& finding);
  void symbolize(Stack& stack);

 private:
  void symbolize(Block& block);

  llvm::symbolize::LLVMSymbolizer debugInfo_;
  llvm::StringMap<Module> modules_;
};

}  // namespace belay::tool
