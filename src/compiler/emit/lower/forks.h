// A *fork* is a test with a cold path. Until it is lowered it lies in a straight line, between placeholders.
#pragma once

#include <llvm/IR/Instructions.h>

namespace belay::compiler {

/// In order: `start`, each test and its exit, the fast path, `slowStart`, the slow path, `end`.
struct Fork {
  llvm::Instruction* start;
  llvm::SmallVector<llvm::Instruction*, 2> exits;  ///< The operand of each says whether to take the slow path.
  llvm::Instruction* slowStart;                    ///< Its operand is the value of the fast path.
  llvm::Instruction* end;  ///< Its operand is the value of the slow path, and it stands for the result.
};

/// Whether guards can keep all of the function's registers, and reach its descriptors.
bool canHaveGuards(const llvm::Function& function);

/// Makes the fork into a guard, if its paths are simple enough; see abi/stubs.h. The code generator then sees no branch
/// and no call, so it takes far less time, and gives out registers much as it would without the test.
bool lowerAsGuard(const Fork& fork);

/// Makes it into branches.
void lowerAsBranches(const Fork& fork);

}  // namespace belay::compiler
