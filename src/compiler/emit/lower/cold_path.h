// Writes a guard's calls to the runtime; see abi/stubs.h.
#pragma once

#include "compiler/emit/lower/assembly.h"

namespace belay::compiler {

class ColdPath {
 public:
  /// `own` are the instructions of the path, in order. The guard ends at the label `2`.
  ColdPath(Assembly& assembly, llvm::ArrayRef<llvm::Instruction*> own) : assembly_(assembly), own_(own) {}

  /// Gives the guard's results these values, and jumps back. Returns false if the path does more than it can write.
  bool write(llvm::ArrayRef<llvm::Value*> results);

 private:
  [[nodiscard]] llvm::Instruction* ownInstruction(llvm::Value* value) const;
  [[nodiscard]] llvm::Value* withoutCasts(llvm::Value* value) const;
  bool call(llvm::CallInst& call);
  bool push(llvm::Value* value);
  bool load(llvm::Value* value);
  bool loadAddress(llvm::Value* base, std::int64_t offset);
  bool loadComputed(llvm::Instruction& instruction);

  Assembly& assembly_;
  llvm::ArrayRef<llvm::Instruction*> own_;
  unsigned depth_ = 0;  // in words
};

}  // namespace belay::compiler
