// Builds instrumentation: calls to the runtime, reads of its tables, and tests with a cold path.
//
// Blocks are split only by `finish`, so the function's analyses hold until then.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "abi/entry_points.h"

namespace belay::compiler {

enum class Entry : std::uint8_t {
#define BELAY_ENTRY(name, ...) name,
  BELAY_ENTRY_POINTS(BELAY_ENTRY)
#undef BELAY_ENTRY
};

/// Calls the runtime. Pointers and integers are converted to what it takes.
llvm::CallInst* callRuntime(llvm::IRBuilderBase& builder, Entry entry, llvm::ArrayRef<llvm::Value*> arguments);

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

  llvm::Value* chunkEntry(llvm::Value* address);
  llvm::Value* chunkHas(llvm::Value* entry, std::uint8_t flags);
  llvm::Value* recordAt(llvm::Value* address, llvm::Value* entry);
  llvm::Value* recordInChunk(llvm::Value* entry, llvm::Value* slot);
  llvm::Value* recordWord(llvm::Value* record, abi::Lane lane, std::uint64_t ahead = 0);
  llvm::Value* noteMarks(llvm::Value* pointer);
  llvm::Value* shadowOf(llvm::Value* address);  ///< Less `abi::kShadowSkew`, which fits in a displacement.
  llvm::Value* threadWord(std::size_t offset);  ///< In `abi::ThreadWords`.

  llvm::Value* isStray(llvm::Value* provenance) { return CreateICmpSLT(provenance, getInt64(0)); }
  llvm::Value* isBelowStart(llvm::Value* address, std::int64_t offset, llvm::Value* record);
  llvm::Value* isPastEnd(llvm::Value* address, std::int64_t offset, llvm::Value* record);

  /// Runs `slow` as soon as one of the tests is true, and otherwise `fast`; returns the value of the one that ran.
  /// A test may be null, or return null, to stand for false. Only `fast` may use values that the tests compute.
  llvm::Value* ifAny(llvm::ArrayRef<Lazy> tests, Lazy slow, Lazy fast = nullptr);

  /// The same where `slow` does the whole job by itself. Unoptimised code is smaller and no slower with only that.
  llvm::Value* shortcut(llvm::ArrayRef<Lazy> tests, Lazy slow, Lazy fast = nullptr) {
    return optimised ? ifAny(tests, slow, fast) : slow();
  }

  void finish();

  llvm::Function& function;
  const bool optimised;

 private:
  /// Placeholders in a straight line: each test's exit, then `fast`, `slowStart`, `slow`, `end`.
  struct Fork {
    llvm::SmallVector<llvm::Instruction*, 2> exits;
    llvm::Instruction* slowStart;  ///< Its operand is the value of `fast`.
    llvm::Instruction* end;        ///< Its operand is the value of `slow`, and it stands for the result.
    bool hasValue;
  };

  llvm::Value* computeInPlace(llvm::StringRef instructions, llvm::Value* value, llvm::StringRef input = "0");
  llvm::Value* carryOf(llvm::StringRef instructions, llvm::Value* address, std::int64_t offset, llvm::Value* record,
                       abi::Lane lane);
  llvm::Value* wordAt(abi::Address table, llvm::Value* index);
  llvm::Instruction* placeholder(llvm::Value* operand) { return Insert(new llvm::FreezeInst(operand)); }
  void split(const Fork& fork);

  llvm::DenseMap<llvm::Instruction*, Fork> forks_;  // by their ends
};

}  // namespace belay::compiler
