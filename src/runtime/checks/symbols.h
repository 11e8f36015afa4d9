// An index of the symbols that the loaded modules list.
#pragma once

#include "abi/signatures.h"
#include "runtime/platform/bindings.h"
#include "runtime/platform/lock.h"

namespace belay::runtime {

struct SymbolModule;

struct IndexedSymbol {
  std::uint64_t key;
  IndexedSymbol *next, **link;  ///< In its bucket.
  const abi::Remark* remark;
  SymbolModule* module;
  const Elf64_Rela* relocation;  ///< For a declaration: see `SymbolModule::hasRelocations`.
  abi::SymbolRole role;
  bool isReported;

  [[nodiscard]] bool isDeclaration() const { return role == abi::SymbolRole::Declaration; }
};

struct SymbolModule {
  SymbolModule* next;
  Address tables;  ///< 0 once it is unloaded.
  std::span<IndexedSymbol> symbols;
  std::uint64_t capacity;
  Linkage linkage;
  bool hasRelocations;  ///< Its declarations have been given theirs.
  bool hasDoubts;       ///< One of them conflicts with a definition that it may yet be bound to.
};

/// Everything below needs one, but for `symbolGeneration`.
class SymbolsLocked {
  SignalsBlocked blocked_;
  Locked locked_{lock()};

  static Lock& lock();
};

SymbolModule& indexSymbols(Range tables);
void forgetSymbols(Address tables);
SymbolModule* firstSymbolModule();

/// Changes whenever a module comes or goes.
extern std::atomic<std::uint64_t> symbolGeneration;

/// Declarations are kept apart from the rest.
enum class Side : std::uint8_t { Declarations, Definitions };

IndexedSymbol*& bucketOf(Side side, std::uint64_t key);

template <typename Visit>
void forEachSymbol(Side side, std::uint64_t key, Visit visit) {
  for (IndexedSymbol* symbol = bucketOf(side, key); symbol != nullptr; symbol = symbol->next) {
    if (symbol->key == key) visit(*symbol);
  }
}

}  // namespace belay::runtime
