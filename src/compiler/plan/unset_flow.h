// Which of a function's values may have unset bits, and where those can have come from.
//
// They arrive by loads, in structs and vectors that are passed or returned in registers, and from fresh locals.
// A value that has been through a use is taken as set from there on, since the use has reported it if it is not.
#pragma once

#include <llvm/IR/Dominators.h>

#include "compiler/markers.h"

namespace belay::compiler {

struct Lineage {
  std::uint32_t tags = 0;            ///< A bit for each `UnsetFlow::tagOf` of an arrival.
  std::optional<unsigned> variable;  ///< A fresh local, as an index into `Compilation::variables`.

  bool isComputed = false;  ///< It has not been a pointer that was loaded, or a fresh one, all along.

  explicit operator bool() const { return tags != 0 || variable; }
};

/// On a result that is always set but may not be called `noundef`.
inline constexpr llvm::StringRef kSetResult = "belay-set";

/// Whether the value's unset bits travel with it through the call.
bool carriesState(const llvm::CallBase& call, unsigned argument);
bool resultCarriesState(const llvm::CallBase& call);
bool resultCarriesState(const llvm::Function& function);

bool passesStateBack(const llvm::ReturnInst& exit);

/// Whether the memory there never has unset bits that can be known of.
bool isAlwaysSet(const llvm::Value& pointer);

/// Says of a load or a store that its bytes are set before and after. The mark survives vectorising; losing it is
/// harmless.
void markAsAllSet(llvm::Instruction& access);
bool isMarkedAsAllSet(const llvm::Instruction& access);

class UnsetFlow {
 public:
  /// Without `dominators`, uses are not taken into account.
  UnsetFlow(llvm::Function& function, const llvm::DominatorTree* dominators);

  /// Of the value as it is made, or as it is at `point`.
  [[nodiscard]] Lineage of(const llvm::Value* value) const { return lineages_.lookup(value); }
  [[nodiscard]] Lineage at(const llvm::Value* value, const llvm::Instruction& point) const;
  [[nodiscard]] Lineage at(const llvm::Use& operand) const;

  [[nodiscard]] unsigned tagOf(const llvm::Value* arrival) const { return tags_.lookup(arrival); }

  /// The local that the pointer is into, if only this function's loads, stores and fills reach it, at fixed places.
  /// Such a local is followed as a register is, and `of` gives the lineage of all that it holds.
  [[nodiscard]] llvm::AllocaInst* privateLocal(const llvm::Value* pointer) const { return private_.lookup(pointer); }

 private:
  void findPrivate(llvm::AllocaInst& local);
  bool isArrival(const llvm::Instruction& instruction) const;
  void arrive(const llvm::Value& value);
  void add(const llvm::Value* value, Lineage lineage);
  void spread();
  void follow(const llvm::Use& use);

  const llvm::DominatorTree* dominators_;
  llvm::DenseMap<const llvm::Value*, Lineage> lineages_;
  llvm::DenseMap<const llvm::Value*, unsigned> tags_;
  llvm::DenseMap<const llvm::Value*, llvm::AllocaInst*> private_;
  llvm::DenseMap<const llvm::Value*, llvm::SmallVector<const llvm::LoadInst*, 2>> loads_;  // of each private local
  llvm::DenseMap<const llvm::Value*, llvm::SmallVector<const llvm::Instruction*, 1>> uses_;
  llvm::SmallVector<const llvm::Value*> pending_;
};

/// Whether values of the type have their state followed.
bool hasState(llvm::Type& type, const llvm::DataLayout& layout);

}  // namespace belay::compiler
