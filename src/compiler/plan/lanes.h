// Pointers inside vectors and small structs, as scalar values that the rest of the plan can follow.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>

namespace belay::compiler {

/// Segment-relative pointers are left alone.
inline bool isPlainPointer(const llvm::Type& type) { return type.isPointerTy() && type.getPointerAddressSpace() == 0; }

/// The lanes of a vector, or the members of a struct, that are pointers.
llvm::SmallVector<unsigned, 4> pointerLanes(const llvm::Type& type);

std::uint64_t laneOffset(llvm::Type& type, unsigned lane, const llvm::DataLayout& layout);

/// Where a value comes straight from memory.
struct LoadedFrom {
  llvm::Value* location;
  std::uint64_t offset;
};

/// Sees through one extraction of a lane and through a conversion from an integer.
std::optional<LoadedFrom> loadedFrom(llvm::Value& value);

class Lanes {
 public:
  /// Makes every extraction of a pointer take it from as near its source as possible.
  void simplifyExtractions(llvm::Function& function);

  /// Adds the instructions that compute the lane on its own. Those that stay unused are dead code.
  llvm::Value* scalar(llvm::Value* whole, unsigned lane);

 private:
  llvm::Value* build(llvm::Instruction& whole, unsigned lane);

  llvm::DenseMap<std::pair<llvm::Value*, unsigned>, llvm::Value*> scalars_;
};

/// The first place where the value, which is not a constant, can be used.
llvm::Instruction* pointAfter(llvm::Value& value);

}  // namespace belay::compiler
