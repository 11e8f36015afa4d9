// Variables whose bounds the compiler knows, and the scopes of the local ones.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

#include <llvm/IR/IntrinsicInst.h>
#include <optional>

namespace belay::compiler {

/// A pointer as a constant offset from another.
struct Anchored {
  llvm::Value* anchor;
  std::int64_t offset;
};

Anchored anchorOf(llvm::Value* pointer, const llvm::DataLayout& layout);

/// The values that an integer can have. Flags such as `nsw` and ranges on loads are promises that a faulty program
/// breaks, so they do not count.
llvm::ConstantRange valuesOf(const llvm::Value& number, const llvm::DataLayout& layout);

llvm::ConstantRange offsetsOf(const llvm::GEPOperator& step, const llvm::DataLayout& layout);

/// Whether the definition that the program will use has the size that it has here, and is a block of its own.
bool hasOwnBounds(const llvm::GlobalVariable& global);

/// The size of the local, by-value parameter or global that `base` is the start of.
std::optional<std::uint64_t> knownSize(const llvm::Value& base, const llvm::DataLayout& layout);

/// Whether the bytes certainly lie in one variable, as it is declared. Says nothing of scope.
bool liesInVariable(Anchored pointer, std::uint64_t size, const llvm::DataLayout& layout);

/// The same, looking through an index whose range is known.
bool liesInVariable(llvm::Value* pointer, std::uint64_t size, const llvm::DataLayout& layout);

bool isUnion(const llvm::Type* type);

/// Whether an object of this type has room for a pointer, going by its members.
bool mayHoldPointers(const llvm::Type& type);

/// Calls `visit` with the offset of each such place, while it returns true. Returns whether it got to the end.
bool forEachPointerIn(llvm::Type& type, const llvm::DataLayout& layout, bool (*isLeftOut)(const llvm::Type&),
                      llvm::function_ref<bool(std::uint64_t)> visit, std::uint64_t offset = 0);

/// The type of the variable or member that the pointer was made for, or null.
llvm::Type* typeAt(const llvm::Value& pointer);

/// The jumps into loops that nothing leaves.
llvm::SmallVector<llvm::Instruction*> endlessLoopEntries(const llvm::Function& function);

llvm::DenseSet<const llvm::BasicBlock*> blocksThatMayReturn(const llvm::Function& function);

/// Marks a function that works on its structs where the caller has put them, since it passes them on by a jump.
inline constexpr llvm::StringRef kKeepsParameters = "belay-keeps-parameters";

/// If the value is a struct that was passed in memory: the copy into the local that the function works on.
llvm::MemCpyInst* receivingCopyOf(llvm::Value& value);

/// Answers questions about one function while its control flow and lifetime markers stay as they are.
class Scopes {
 public:
  /// Whether every path to `point` is inside the local's scope.
  bool isSurelyLive(const llvm::AllocaInst& local, const llvm::Instruction& point);

  /// Whether any path to `point` is inside the local's scope.
  bool mayBeLive(const llvm::AllocaInst& local, const llvm::Instruction& point) {
    return !isSurely(State::Outside, local, point);
  }

  /// Whether every path to `point` has been through the local's scope and left it.
  bool hasSurelyEnded(const llvm::AllocaInst& local, const llvm::Instruction& point);

 private:
  enum class State : std::uint8_t { Ended, Live, Outside };

  struct Events {
    llvm::SmallDenseMap<const llvm::BasicBlock*, llvm::SmallVector<const llvm::Instruction*, 2>, 4> byBlock;
    llvm::DenseSet<const llvm::BasicBlock*> provenAtEntry[3];  // for each state

    const llvm::Instruction* latestIn(const llvm::BasicBlock* block, const llvm::Instruction* before) const;
  };

  bool isSurely(State state, const llvm::AllocaInst& local, const llvm::Instruction& point);

  llvm::DenseMap<const llvm::AllocaInst*, Events> events_;
};

}  // namespace belay::compiler
