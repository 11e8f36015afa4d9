// What the compiler and the runtime agree on about declarations, indirect calls and the elements of containers.
#pragma once

#include "abi/descriptors.h"
#include "abi/layout.h"

namespace belay::abi {

/// The texts of the `Remark` for a declaration, a definition or a call. shapes.h has the notation.
enum TypeText : std::uint8_t {
  kShape,
  kSpelling,
  kDetails,  ///< Declarations and calls have them only at the strict level.
};

/// The texts of the `Remark` for an element of a container.
enum ElementText : std::uint8_t { kContainer, kAccessor };

enum class SymbolRole : std::uint32_t {
  Declaration,
  Definition,
  Common,  ///< A definition that gives way to any other.
  Callee,  ///< A function that has a `Signature`.
};

/// It refers to no symbol, so that it has no say in what is linked or when that is bound.
struct Symbol {
  std::uint64_t key;     ///< The hash of the name, or a callee's `Signature`.
  std::uint32_t remark;  ///< As an offset into the file's `SiteTable`.
  SymbolRole role;
};

/// Each object file adds one to the section `kSymbolSection`. Its `Symbol`s follow it.
struct SymbolTable {
  Relative<char> sites;
  std::uint32_t count;
};
inline constexpr char kSymbolSection[] = "belay_symbols";

/// It lies this far before the entry of a checked function that a plain pointer may point to.
struct Signature {
  static constexpr unsigned kDistance = 16;

  std::uint32_t fingerprint;  ///< Of the shape.
  std::uint32_t identity;
};

}  // namespace belay::abi

// See entry_points.h.
#define BELAY_SIGNATURE_ENTRY_POINTS(ENTRY)                                                     \
  ENTRY(addSymbols, void, Address begin, Address end)                                           \
  ENTRY(removeSymbols, void, Address begin, Address end)                                        \
  /* An index past a container's size, where a stand-in is wanted; or else 0. */                \
  ENTRY(replaceElement, Address, const Remark* access, std::uint64_t index, std::uint64_t size, \
        std::uint64_t elementSize)
