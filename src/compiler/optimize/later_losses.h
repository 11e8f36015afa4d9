// Where a function is yet to lose or release a pointer, some variable or member still has it. The loss of any other
// copy there is not the last, and that holder's own loss will stamp the block.
#pragma once

#include "compiler/markers.h"

namespace belay::compiler {

class LaterLosses {
 public:
  explicit LaterLosses(llvm::Function& function);

  /// Whether any path from the marker comes to a loss or a release with the same base.
  bool follow(const Marker& loss);

 private:
  struct Life {
    llvm::SmallVector<const llvm::Instruction*, 2> ends;  ///< Losses, releases, and jumps to a merge that has any.
    std::optional<llvm::SmallPtrSet<const llvm::BasicBlock*, 4>> atEntry;
  };

  llvm::DenseMap<const llvm::Value*, Life> lives_;
};

}  // namespace belay::compiler
