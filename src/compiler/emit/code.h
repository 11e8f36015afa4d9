// Builds instrumentation: calls to the runtime, reads of its tables, and tests with a cold path.
//
// Blocks are split only by `finish`, so the function's analyses hold until then.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "abi/entry_points.h"
#include "compiler/emit/lower/forks.h"

namespace belay::compiler {

enum class Entry : std::uint8_t {
#define BELAY_ENTRY(name, ...) name,
  BELAY_ENTRY_POINTS(BELAY_ENTRY)
#undef BELAY_ENTRY
};

/// Calls the runtime. Pointers and integers are converted to what it takes.
llvm::CallInst* callRuntime(llvm::IRBuilderBase& builder, Entry entry, llvm::ArrayRef<llvm::Value*> arguments);

/// The symbol of the stub, if the call is to an entry point that has one.
llvm::StringRef stubOf(const llvm::CallInst& call);

/// Stands for the table of descriptors until that is complete.
inline constexpr llvm::StringRef kDescriptorsPlaceholder = "belay.placeholder";

class Code : public llvm::IRBuilder<> {
 public:
  using Lazy = llvm::function_ref<llvm::Value*()>;

  Code(llvm::Function& target, bool isOptimised)
      : IRBuilder(target.getContext()), function(target), optimised(isOptimised) {}

  llvm::CallInst* call(Entry entry, llvm::ArrayRef<llvm::Value*> arguments) {
    return callRuntime(*this, entry, arguments);
  }

  llvm::Value* address(llvm::Value* pointer, std::int64_t offset = 0);
  llvm::Value* frameAddress();

  /// The same value, in a register, with its computation hidden from the code generator.
  llvm::Value* opaque(llvm::Value* value) { return computeInPlace("", value); }

  llvm::Value* chunkHas(llvm::Value* address, std::uint8_t flags);
  llvm::Value* recordAt(llvm::Value* address);
  llvm::Value* recordWord(llvm::Value* record, abi::Lane lane, std::uint64_t ahead = 0);
  llvm::Value* noteMarks(llvm::Value* pointer);
  llvm::Value* shadowOf(llvm::Value* address);  ///< Less `abi::kShadowSkew`, which fits in a displacement.
  llvm::Value* threadWord(std::size_t offset);  ///< In `abi::ThreadWords`.

  llvm::Value* isStray(llvm::Value* provenance) { return CreateICmpSLT(provenance, getInt64(0)); }
  llvm::Value* isBelowStart(llvm::Value* address, std::int64_t offset, llvm::Value* record);
  llvm::Value* isBelowStartOrBlank(llvm::Value* address, llvm::Value* record);
  llvm::Value* isPastEnd(llvm::Value* address, std::int64_t offset, llvm::Value* record);

  /// Runs `slow` as soon as one of the tests is true, and otherwise `fast`; returns the value of the one that ran.
  /// A test may be null, or return null, to stand for false. Only `fast` may use values that the tests compute.
  llvm::Value* ifAny(llvm::ArrayRef<Lazy> tests, Lazy slow, Lazy fast = nullptr);

  void finish(bool wantsGuards = true);

  llvm::Function& function;
  const bool optimised;

 private:
  llvm::Value* computeInPlace(llvm::StringRef instructions, llvm::Value* value, llvm::StringRef input = "0");
  llvm::Value* wordAt(abi::Address table, llvm::Value* index);
  llvm::Instruction* placeholder(llvm::Value* operand) { return Insert(new llvm::FreezeInst(operand)); }

  llvm::DenseMap<llvm::Instruction*, Fork> forks_;  // by their ends
};

}  // namespace belay::compiler
