// Reads and writes of the shadow, and of the twins that stand in for it beside private locals.
#pragma once

#include <llvm/ADT/MapVector.h>
#include "compiler/emit/provenance.h"
#include "compiler/plan/unset_flow.h"

namespace belay::compiler {

class Shadow {
 public:
  Shadow(const Emission& emission, Provenances& provenances, const UnsetFlow& flow,
         const llvm::DominatorTree& dominators)
      : emission_(emission), code_(emission.code), provenances_(provenances), flow_(flow), dominators_(dominators) {}

  /// For use at the builder's position, which must not be inside a fork.
  llvm::Value* of(llvm::Value* pointer);

  /// The shadow as an integer of `size` bytes.
  llvm::Value* load(llvm::Value* shadow, std::uint64_t size);

  llvm::Value* isFlagged(llvm::Value* shadow, std::uint64_t size);

  /// Marks bytes as set, or as fresh, at the builder's position.
  void write(llvm::Value* shadow, std::uint64_t size, std::uint8_t code = 0);

  /// Marks bytes as set, together with their neighbours, at the first of the places asked for since `flush`.
  void setSoon(llvm::Value* pointer, std::uint64_t size);
  void flush();

  llvm::Value* holderOf(llvm::Value* pointer) { return provenances_.ofHolder(pointer); }

  /// Ranges up to this size are dealt with inline.
  static constexpr std::uint64_t kLargestInline = 64;

 private:
  struct Run {
    llvm::Instruction* point;
    llvm::SmallVector<std::pair<std::int64_t, std::int64_t>, 4> extents;
  };

  llvm::Value* ofAnchor(llvm::Value* anchor);
  llvm::Value* at(const llvm::Value* anchor, llvm::Value* base, std::int64_t offset);
  const llvm::Loop* quietLoopAround(const llvm::Value* value);

  const Emission& emission_;
  Code& code_;
  Provenances& provenances_;
  const UnsetFlow& flow_;
  const llvm::DominatorTree& dominators_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> twins_;
  llvm::DenseMap<const llvm::Value*, llvm::SmallVector<llvm::Instruction*, 1>> known_;
  llvm::DenseMap<const llvm::Loop*, bool> isQuiet_;
  llvm::MapVector<llvm::Value*, Run> runs_;
};

}  // namespace belay::compiler
