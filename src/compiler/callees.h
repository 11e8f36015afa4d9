// What is known about a call from the name and attributes of its callee.
#pragma once

#include <llvm/IR/InstrTypes.h>

#include "abi/models.h"

namespace belay::compiler {

enum class HeapCall : std::uint8_t { None, Allocate, Release, Reallocate };

HeapCall heapCallOf(const llvm::CallBase& call);

/// The model of the library function that is called, if the call has the arguments that the model needs.
const abi::Model* modelOf(const llvm::CallBase& call);

/// Whether the call's model tells all that it does with the program's memory.
bool isWhollyModelled(const llvm::CallBase& call);

/// Whether a block may be released, or be seen to have been, while the instruction runs. Scope ends aside.
bool mayRelease(const llvm::Instruction& instruction);

/// The same, or it ends a local's scope.
bool mayEndBlock(const llvm::Instruction& instruction);

/// Whether the callee is a library function that only uses this argument while it runs: it keeps no copy, returns
/// none, and passes none to a callback.
bool onlyBorrows(const llvm::CallBase& call, unsigned argument);

/// Whether the callee is a library function that may write a pointer through this argument.
bool mayReceivePointer(const llvm::CallBase& call, unsigned argument);

/// Whether the callee, if it is plain code, may write through this argument in ways that only the pattern would show.
bool mayWriteUnseen(const llvm::CallBase& call, unsigned argument);

/// Whether this is the symbol of a member of the C++ library's strings.
bool isMemberOfString(llvm::StringRef symbol);

bool isConstructor(const llvm::Function* function);

/// The callee's symbol, kept apart from the callee, which the optimiser may remove. Empty for an indirect call.
llvm::StringRef calleeNameOf(const llvm::CallBase& call);

/// Whether the callee is a part of the C++ library's containers that is prebuilt.
bool isPartOfContainer(const llvm::CallBase& call);

enum class Ending : std::uint8_t { None, MayExit, Exits };

/// Whether the call ends the program in order, or runs for as long as the program does.
Ending endingOf(const llvm::CallBase& call);

bool throws(const llvm::CallBase& call);

bool searchesForLeaks(const llvm::Function& function);

/// Whether the library function may wait for long, with no block of its own and no call back.
bool onlyWaits(const llvm::Function& function);

/// Whether the kernel may keep the call's pointers, or those that they point to, where it does not show them.
bool givesToKernel(const llvm::CallBase& call);

/// Marks the declarations of the functions that LLVM knows to be the C library's, for `onlyBorrows`.
inline constexpr llvm::StringRef kLibraryAttribute = "belay-library";

/// Whether it is a call that runs some function, rather than an intrinsic or a marker.
bool isRealCall(const llvm::Instruction& instruction);

/// The same, but for inline assembly and the runtime's entry points.
bool isProgramCall(const llvm::Instruction& instruction);

}  // namespace belay::compiler
