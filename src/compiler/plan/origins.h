// Where each pointer in a function gets its block from.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/IR/Instructions.h>

#include "compiler/objects.h"
#include "compiler/plan/slots.h"

namespace belay::compiler {

/// A root is a pointer that is not computed from another in this function: a variable's address, a parameter, a
/// loaded value or a result. A merge is a phi or a select of pointers with different bases.
struct Origin {
  llvm::Value* base = nullptr;  ///< A root or a merge.
  bool unmodified = true;       ///< The pointer is equal to the root that it comes from.
  bool rises = true;            ///< It is not below that root.
  bool staysNear = true;        ///< Each step from that root is a constant or a small index.

  bool operator==(const Origin&) const = default;
};

enum class Source : std::uint8_t { Value, Memory, Parameter, Result, Merge };

/// How the base gets its provenance. Only one that comes by its value cannot be a stray.
Source sourceOf(llvm::Value& base);

/// The pointers that a merge chooses from.
llvm::iterator_range<llvm::Use*> choicesOf(llvm::Instruction& merge);

class Origins {
 public:
  Origins(llvm::Function& function, const Slots& slots);

  [[nodiscard]] Origin of(llvm::Value* pointer) const;

  /// Notes a check at a wide offset from its root, which is how programs use biased pointers. That root and those
  /// merged with it are then given real records, not proxies, so every check on them must test both bounds.
  void needBothBounds(llvm::Value* base);

  [[nodiscard]] bool needsBothBounds(llvm::Value* base) const;

  /// Whether the pointer cannot lie below the start of its record.
  [[nodiscard]] bool staysAboveStart(const Origin& origin) const {
    return origin.rises && (sourceOf(*origin.base) == Source::Value || !needsBothBounds(origin.base));
  }

 private:
  bool update(llvm::Instruction& merge, bool mayRelax);

  const llvm::DataLayout& layout_;

  const Slots& slots_;
  llvm::DenseMap<llvm::Value*, Origin> merges_;
  llvm::EquivalenceClasses<llvm::Value*> merged_;
  llvm::DenseSet<llvm::Value*> bothBounds_;  // leaders of `merged_`
};

}  // namespace belay::compiler
