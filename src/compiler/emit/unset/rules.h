// How an instruction's unset bits follow from those of its operands. Only cold paths run this, so it is exact where it
// can be, whatever that costs: the optimiser rewrites expressions on packed values in ways that need it.
//
// A value's *state* is one integer with a bit for each bit that the value has in memory.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace belay::compiler {

llvm::IntegerType* stateTypeOf(llvm::Type* type, const llvm::DataLayout& layout);

/// The value's own bits, in the type of its state.
llvm::Value* bitsOf(llvm::IRBuilderBase& builder, llvm::Value* value);

/// `stateOf` gives null for an operand that is set.
llvm::Value* stateAfter(llvm::IRBuilderBase& builder, llvm::Instruction& instruction,
                        llvm::function_ref<llvm::Value*(const llvm::Use&)> stateOf);

/// The bits of an operand that can matter to the `wanted` bits of the instruction.
llvm::APInt bitsNeeded(const llvm::Use& operand, const llvm::APInt& wanted);

/// What an instruction does with those bits, from the simplest up.
enum class Passage : std::uint8_t {
  Moves,    ///< They are the wanted bits.
  Spoils,   ///< If one is unset, so is a wanted bit.
  Depends,  ///< That depends on the values.
};
Passage passageOf(const llvm::Use& operand, const llvm::APInt& wanted);

/// The `abi::LoadFlag`s for a load of which these bits matter.
std::uint32_t loadFlagsOf(const llvm::LoadInst& load, const llvm::APInt& bits);

}  // namespace belay::compiler
