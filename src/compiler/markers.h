// Markers: calls that stand for checks while the optimiser runs.
//
// A marker touches only memory that the program cannot reach, so loads and stores move freely around it. It may not
// return, so nothing that could crash moves above it, and undefined behaviour after it cannot erase it.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Instructions.h>

#include "compiler/compilation.h"

namespace belay::compiler {

enum class MarkerKind : std::uint8_t {
  None,
  Access,     ///< (site, pointer, size)
  Subscript,  ///< (site, element, index, count)
  Call,    ///< (site, an effect's buffer, other, size and value, any arguments for `...`), and whether to make the call
  Ended,   ///< (site, pointer), and that pointer, as one to a life of its local that is over
  Custom,  ///< (site, whatever its `MarkedSite::check` takes)
  Use,     ///< (site, value, and perhaps one of the loads that it is made of): the value must be set
  Bytes,   ///< (site, pointer, size, what they are compared with or 0): those must be set
  Received,  ///< (site, an effect's buffer and size, the number of units that the call has set)
  Padding,   ///< (0, pointer, size): those count as set from here on
  Unset,     ///< (variable), and an unset value from it
  Set,       ///< (0, value), and the same value as one that is set
  // With no fate, the first two only keep the pointers from being dropped before this place.
  Loss,         ///< (site, pointer, the one that replaces it or null, where it was or null for a local)
  LossOfBytes,  ///< (site, pointer, size): each pointer in those
  Drop,         ///< (site, start, end): the same for elements that a container destroys
  Hide,         ///< (0, pointer): its block may be held in a form that no scan knows
  HideBytes,    ///< (0, pointer, size)
  // Before a loop.
  Fits,       ///< (0, pointer, size), and whether those lie in the block
  AreSet,     ///< (0, pointer, size), and whether those are surely set
  IsSet,      ///< (0, value), and the same for that
  WillBeSet,  ///< (0, pointer, size): the loop will set them
};

/// The attribute of a `Custom` marker whose verdict depends only on its operands, and that passes if `index` is below
/// `count`.
inline constexpr llvm::StringRef kHoldsIndexToCount = "belay-holds-index";

MarkerKind markerKindOf(const llvm::Value& value);

inline bool isMarker(const llvm::Value& value) { return markerKindOf(value) != MarkerKind::None; }

/// Whether the value is a piece of a fresh local and nothing else.
bool isOnlyFill(const llvm::Value* value);

class Marker {
 public:
  explicit Marker(llvm::CallInst& call) : call_(&call) {}

  static Marker create(llvm::IRBuilderBase& builder, MarkerKind kind, Compilation& compilation, const MarkedSite& site,
                       llvm::ArrayRef<llvm::Value*> operands);

  static Marker create(llvm::IRBuilderBase& builder, MarkerKind kind, unsigned number,
                       llvm::ArrayRef<llvm::Value*> operands, llvm::Type* result = nullptr);

  [[nodiscard]] unsigned number() const {
    return llvm::cast<llvm::ConstantInt>(call_->getArgOperand(0))->getZExtValue();
  }
  [[nodiscard]] bool checksBounds() const { return kind() <= MarkerKind::Call; }
  [[nodiscard]] llvm::CallInst& call() const { return *call_; }
  [[nodiscard]] MarkerKind kind() const { return markerKindOf(*call_); }
  [[nodiscard]] const MarkedSite& site(const Compilation& compilation) const { return compilation.sites[number()]; }

  [[nodiscard]] llvm::Value* operand(unsigned index) const { return call_->getArgOperand(index + 1); }
  [[nodiscard]] unsigned operandCount() const { return call_->arg_size() - 1; }

  [[nodiscard]] llvm::Value* pointer() const { return operand(0); }
  [[nodiscard]] llvm::Value* size() const { return operand(1); }
  [[nodiscard]] llvm::Value* index() const { return operand(1); }
  [[nodiscard]] llvm::Value* count() const { return operand(2); }

  [[nodiscard]] std::optional<std::uint64_t> constantSize() const {
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(size());
    return constant != nullptr ? std::optional(constant->getZExtValue()) : std::nullopt;
  }

  [[nodiscard]] bool writes(const Compilation& compilation) const {
    return (site(compilation).flags & abi::kWrite) != 0;
  }

  /// Removes it as a check that passes.
  void erase() const;

 private:
  llvm::CallInst* call_;
};

/// Whether the access writes a constant or uses a fixed address. The processor would catch it, had the optimiser
/// not deleted it.
bool isBoundToFault(const Marker& access, const Compilation& compilation);

/// Adds a `Loss` for each pointer in the bytes, if they are in a local that has few. Returns whether it did.
/// Members of a type that `isLeftOut` do not count.
bool splitLossOfBytes(const Marker& marker, bool (*isLeftOut)(const llvm::Type&));

llvm::SmallVector<Marker> markersIn(llvm::Function& function);

/// The metadata that ties a local's `alloca` to its `MarkedVariable`, through inlining.
inline constexpr llvm::StringRef kVariableMetadata = "belay.variable";
void attachVariable(llvm::AllocaInst& local, unsigned number);
std::optional<unsigned> variableAttachedTo(const llvm::AllocaInst& local);

}  // namespace belay::compiler
