// The locals of a function that may be the last to point to a heap block.
#pragma once

#include <llvm/ADT/MapVector.h>

#include "compiler/markers.h"

namespace belay::compiler {

/// The parameters that some call in the file gives a new block with no other holder.
using OwningParameters = llvm::DenseSet<const llvm::Argument*>;

enum class Hold : std::uint8_t {
  None,      ///< Whatever it points to, a caller's variable does too.
  Borrowed,  ///< It has copies of pointers in memory.
  Owned,     ///< It has results.
};

struct Holder {
  Hold hold = Hold::None;
  llvm::StringRef name;
  bool isParameter = false;
  bool isLibrarys = false;  ///< An object of the standard library that releases what it owns, or owns nothing.
};

using Holders = llvm::MapVector<llvm::AllocaInst*, Holder>;

Holders findHolders(llvm::Function& function, Compilation& compilation, const OwningParameters& owning);

/// Whether the call's result may be the only pointer to a block.
bool mayReturnBlock(const llvm::CallBase& call, const Compilation& compilation);

/// Whether the value is a pointer, or an integer that has just been made from one.
bool mayBeAddress(const llvm::Value& value, int depth = 4);

/// Marks the destruction of each pointer in the local, as it is at the builder's position.
void markHolder(llvm::IRBuilderBase& builder, llvm::AllocaInst& local, const MarkedSite& site,
                Compilation& compilation);

void markScopeExits(llvm::Function& function, const Holders& holders, Compilation& compilation);

}  // namespace belay::compiler
