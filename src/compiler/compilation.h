// What the stages share while one file is compiled.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include <bitset>
#include <deque>
#include <memory>

#include "abi/kinds.h"
#include "abi/losses.h"
#include "compiler/source_facts.h"

namespace belay::compiler {

class Marker;
class Provenances;
struct Emission;
struct PoolFacts;
struct SignatureFacts;
struct StrictFacts;

/// A check that needs no planning together with others. The marker's operands count as not escaping.
struct CustomCheck {
  /// Writes the check at the builder's position, which is the marker's. It replaces the uses of any result.
  void (*emit)(const Emission& emission, Provenances& provenances, const Marker& marker);
  /// Whether the optimiser has shown that it cannot fail. May be null.
  bool (*passes)(const Marker& marker) = nullptr;
};

/// What a marker stands for in the source. Its place and its inlined calls are in its debug location.
struct MarkedSite {
  Excerpt expression;
  std::uint8_t flags = 0;     ///< `abi::AccessFlag`s.
  std::uint8_t argument = 0;  ///< From 1, for the buffer of a library call.
  bool followsCall = false;
  const abi::Effect* effect = nullptr;  ///< Of `callee`.
  const CallFact* call = nullptr;
  llvm::SmallVector<std::uint32_t, 0> memberSizes;  ///< For each argument.
  llvm::SmallVector<abi::Passed, 0> rest;           ///< Those for `...`, without their texts.
  llvm::StringRef array;                            ///< For a subscript.
  std::uint64_t elementSize = 0;
  /// For an access, how far the struct that it is part of reaches before and after its first byte.
  std::int32_t objectBefore = 0, objectAfter = 0;
  const CustomCheck* check = nullptr;
  std::array<llvm::StringRef, abi::Remark::kTexts> texts;  ///< For that check.
  abi::UseKind use = abi::UseKind::Branch;
  abi::Fate fate = abi::Fate::Unknown;
  llvm::StringRef holder;          ///< The variable or expression whose pointer is lost.
  llvm::StringRef callee;          ///< What a value is passed to, or a pointer is overwritten by.
  bool ownsParameter = false;      ///< The caller may have no copy of the lost pointer.
  bool isKeptToTheEnd = false;     ///< The kept pointer must stay in the frame from here on.
  bool isSettledByOneBit = false;  ///< The use only asks whether the value is zero.

  [[nodiscard]] std::uint32_t memberSize(int index) const {
    return static_cast<std::size_t>(index) < memberSizes.size() ? memberSizes[index] : 0;
  }

  [[nodiscard]] llvm::StringRef textOf(int index) const {
    return call != nullptr && static_cast<std::size_t>(index) < call->arguments.size() ? call->arguments[index].text
                                                                                       : "";
  }
};

/// What a local stands for in the source.
struct MarkedVariable {
  VariableFact fact;
  const llvm::DISubprogram* function = nullptr;
};

/// Those that must not change a finding. Tests turn each off with the plugin's argument `without=NAME`.
enum class Optimisation : std::uint8_t { Choices, Hoisting, Loops, Joining, Losses, Uses, Guards };
inline constexpr llvm::StringRef kOptimisationNames[] = {"choices", "hoisting", "loops", "joining",
                                                         "losses",  "uses",     "guards"};

struct Compilation {
  abi::KindSet disabledKinds = 0;
  abi::Level level = abi::Level::Full;
  std::bitset<std::size(kOptimisationNames)> leftOut;
  std::vector<std::string> modelFiles;
  bool poisons = false;                           ///< The file calls a function that poisons memory.
  std::vector<llvm::GlobalValue*> pinnedGlobals;  ///< Kept from the optimiser.
  SourceFacts facts;
  std::shared_ptr<PoolFacts> poolFacts;
  std::shared_ptr<SignatureFacts> signatureFacts;
  std::shared_ptr<StrictFacts> strictFacts;
  std::deque<MarkedSite> sites;
  std::deque<MarkedVariable> variables;
  llvm::DenseSet<const llvm::DISubprogram*> exemptFunctions;
  llvm::DenseSet<const llvm::DISubprogram*> exemptFromUnset;
  llvm::DenseSet<const llvm::DISubprogram*> alwaysInlineFunctions;

  [[nodiscard]] bool checks(abi::Kind kind) const { return (disabledKinds & abi::bitOf(kind)) == 0; }
  [[nodiscard]] bool uses(Optimisation optimisation) const { return !leftOut[llvm::to_underlying(optimisation)]; }
  [[nodiscard]] bool tracksLosses() const { return checks(abi::Kind::Leak) && level != abi::Level::Fast; }
  [[nodiscard]] bool tracksUnset() const { return checks(abi::Kind::Uninitialized); }
};

}  // namespace belay::compiler
