// The places where a pointer leaves a function's values, or moves between two places in memory.
#pragma once

#include <llvm/IR/Instructions.h>

#include "compiler/plan/lanes.h"
#include "compiler/plan/slots.h"

namespace belay::compiler {

struct Transfers {
  struct Store {
    llvm::Instruction* point;
    llvm::Value* pointer;
    llvm::Value* location;
    std::uint64_t offset;
  };

  struct Copy {
    llvm::Instruction* point;
    llvm::Value* to;
    llvm::Value* from;
    llvm::Value* size;  ///< Null where `point` is a memory intrinsic, which has it.
    bool aligned;       ///< Both start on a word.
  };

  struct Return {
    llvm::ReturnInst* point;
    llvm::Value* pointer;
  };

  /// `value` is the pointer, as an integer or made anew from one.
  struct Exposure {
    llvm::Instruction* value;
    llvm::Value* pointer;
  };

  std::vector<Store> stores;
  std::vector<Copy> copies;
  std::vector<llvm::CallBase*> calls;
  std::vector<Return> returns;
  std::vector<Exposure> exposures;
};

Transfers findTransfers(llvm::Function& function, Lanes& lanes, const Slots& slots);

/// Whether the optimiser has left the call where the code generator makes it a jump.
bool isTailCall(const llvm::Instruction* instruction);

}  // namespace belay::compiler
