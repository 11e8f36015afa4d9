// A call together with its model, for the marks before and after it.
#pragma once

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/markers.h"

namespace belay::compiler {

class ModelledCall {
 public:
  ModelledCall(llvm::CallBase& instruction, const abi::Model& itsModel, Compilation& itsCompilation);

  /// Integers come as 64 bits, and `kNone` as 0. It holds for the intrinsic that Clang makes of `memcpy` too.
  llvm::Value* argument(llvm::IRBuilderBase& builder, int index) const;

  /// The effect's size in units: 0 for a null buffer that is allowed, and `abi::kUnlimited` where it has none.
  /// `first` takes the place of the first factor.
  llvm::Value* sizeOf(llvm::IRBuilderBase& builder, const abi::Effect& effect, llvm::Value* first = nullptr) const;
  llvm::Value* factorOf(llvm::IRBuilderBase& builder, const abi::Effect& effect, const abi::Factor& factor) const;

  /// `index` is the argument that the mark is about.
  [[nodiscard]] MarkedSite siteOf(const abi::Effect& effect, int index) const;

  /// A `Call` marker for an effect that takes a format, or null if it cannot fail. `size` is the buffer's capacity, or
  /// after the call its result.
  llvm::CallInst* markFormat(llvm::IRBuilderBase& builder, const abi::Effect& effect, llvm::Value* size,
                             bool followsCall) const;

  llvm::CallBase& call;
  const abi::Model& model;
  Compilation& compilation;
  llvm::SmallVector<const CallFact*> facts;  ///< Those that may be this call's.

 private:
  MarkedSite site_;
};

/// Marks what shows only once the call has returned: what it has set, opened or allocated, and whether it has failed.
/// `sizes` are those of its effects before the call.
void markOutcome(const ModelledCall& modelled, llvm::ArrayRef<llvm::Value*> sizes, llvm::Value* wasMade);

/// Marks the effects that concern no memory and come before the call.
void markOtherArgument(llvm::IRBuilderBase& builder, const ModelledCall& modelled, const abi::Effect& effect);

}  // namespace belay::compiler
