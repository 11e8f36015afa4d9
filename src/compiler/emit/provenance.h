// Emits the code that works out each base's provenance, right where the base appears, and only if it is asked for.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include "compiler/emit/code.h"
#include "compiler/emit/descriptors.h"
#include "compiler/plan/origins.h"

namespace belay::compiler {

/// What the emitters of one function share.
struct Emission {
  Code& code;
  Descriptors& descriptors;
  const Compilation& compilation;
  const Origins& origins;
  Scopes& scopes;
  const llvm::LoopInfo& loops;
  const Slots& slots;
  /// Locals and globals whose address never escapes.
  const llvm::DenseSet<const llvm::Value*>& contained;
};

/// The chunks in which a value from memory may not name its block.
inline constexpr std::uint8_t kMayMislead = abi::kContested | abi::kStack;

/// Whether the note that goes with a loaded pointer is sure to be still there at `point`, which uses the pointer.
bool isNoteFresh(const llvm::LoadInst& load, const llvm::Instruction& point);

class Provenances {
 public:
  explicit Provenances(const Emission& emission);

  /// For use at the builder's position: the number of the base's record, with the stray bit.
  llvm::Value* record(llvm::Value* base) { return complete(get(base, true)); }

  /// The same if the base is a stray; otherwise it may be zero. Ask for records first, which then serve for this.
  llvm::Value* strayness(llvm::Value* base) { return complete(get(base, false)); }

  /// Whether the base was loaded so lately that its note can still be read at the builder's position, by `deferred`.
  [[nodiscard]] bool canDefer(llvm::Value* base) const;
  llvm::Value* deferred(llvm::Value* base) { return ask(base, code_.address(base), Source::Memory); }

  /// Where a slot's provenance is kept, or null if the location is no slot.
  [[nodiscard]] llvm::Value* companionOf(const llvm::Value* location) const { return companions_.lookup(location); }

  /// The record if it has been asked for, or null.
  [[nodiscard]] llvm::Value* knownRecord(llvm::Value* base) const { return known_[1].lookup(base); }

  /// The size of the variable that the base is, if a check at the builder's position can rely on that alone.
  std::optional<std::uint64_t> fixedSize(llvm::Value* base);

  /// For a cold path of a check that relies on `fixedSize`.
  llvm::Value* ofVariable(llvm::Value* base);

  [[nodiscard]] bool isInVariable(llvm::Value* pointer) const;

  /// Has the look-up of a loaded pointer, if there is one, note where the pointer came from in case it is unset.
  void askToTag(llvm::LoadInst& load, unsigned tag);
  [[nodiscard]] bool hasTagged(const llvm::Value* load) const {
    return tags_.contains(load) && (known_[0].contains(load) || known_[1].contains(load));
  }

  /// What the runtime needs besides the pointer to find its block, which may have no record.
  llvm::Value* ofHolder(llvm::Value* pointer);

 private:
  llvm::Value* get(llvm::Value* base, bool whole);
  llvm::Value* byValue(llvm::Value* pointer);
  llvm::Value* ofConstantOrLocal(llvm::Value* base);
  llvm::Value* ofRoot(llvm::Value* root, Source source, bool whole);
  llvm::Value* ask(llvm::Value* root, llvm::Value* address, Source source);
  llvm::Value* ofMerge(llvm::Instruction& merge, bool whole);
  llvm::Value* ofChoice(const llvm::Use& choice, bool whole) { return get(emission_.origins.of(choice).base, whole); }
  llvm::Value* complete(llvm::Value* provenance);

  const Emission& emission_;
  Code& code_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> known_[2];  // strayness, records
  llvm::DenseMap<std::pair<llvm::Value*, llvm::BasicBlock*>, llvm::Value*> invariants_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> companions_;
  llvm::DenseMap<const llvm::Value*, unsigned> tags_;
  llvm::SmallVector<std::function<void()>> pending_;
};

}  // namespace belay::compiler
