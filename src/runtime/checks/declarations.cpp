// Compares declarations with the definitions of the same name. Only for a pair that conflicts does it ask whether the
// linker has bound the one to the other.
#include "abi/entry_points.h"
#include "runtime/checks/mismatches.h"
#include "runtime/checks/symbols.h"
#include "runtime/findings/report.h"

namespace belay::runtime {
namespace {

using abi::Mismatch;
using abi::SymbolRole;

void findRelocations(SymbolModule& module) {
  module.hasRelocations = true;
  for (const auto relocations : {module.linkage.lazy, module.linkage.eager}) {
    for (const Elf64_Rela& relocation : relocations) {
      const char* name = module.linkage.nameIn(relocation);
      if (name == nullptr) continue;
      forEachSymbol(Side::Declarations, abi::hashOf(name), [&](IndexedSymbol& declaration) {
        if (declaration.module == &module) declaration.relocation = &relocation;
      });
    }
  }
}

Bound bindingOf(const IndexedSymbol& declaration, const SymbolModule& definer, bool isStartUp) {
  SymbolModule& user = *declaration.module;
  if (!user.hasRelocations) findRelocations(user);
  if (declaration.relocation == nullptr) return &user == &definer ? Bound::There : Bound::Elsewhere;
  const Bound bound = bindingOf(user.linkage, *declaration.relocation, definer.linkage, isStartUp);
  return bound == Bound::Unknown && &user == &definer ? Bound::There : bound;
}

/// Whether the linker may have chosen another of the module's definitions.
bool hasRival(const IndexedSymbol& definition, const IndexedSymbol& declaration) {
  bool found = false;
  forEachSymbol(Side::Definitions, definition.key, [&](const IndexedSymbol& other) {
    found |= other.module == definition.module &&
             (other.role < definition.role ||
              (other.role == definition.role &&
               judgeUse(Kind::DeclConflict, *declaration.remark, *other.remark) == Mismatch::None));
  });
  return found;
}

void compare(IndexedSymbol& declaration, const IndexedSymbol& definition, bool isStartUp) {
  if (declaration.isReported) return;
  const Mismatch mismatch = judgeUse(Kind::DeclConflict, *declaration.remark, *definition.remark);
  if (mismatch == Mismatch::None) return;
  const Bound bound = bindingOf(declaration, *definition.module, isStartUp);
  declaration.module->hasDoubts |= bound == Bound::Unknown;
  if (bound != Bound::There || hasRival(definition, declaration)) return;
  declaration.isReported = true;
  reportMismatch(Kind::DeclConflict, mismatch, *declaration.remark, *definition.remark, {});
}

void checkDeclarations(SymbolModule& module, bool isStartUp) {
  module.hasDoubts = false;
  for (IndexedSymbol& symbol : module.symbols) {
    if (!symbol.isDeclaration()) continue;
    forEachSymbol(Side::Definitions, symbol.key,
                  [&](const IndexedSymbol& definition) { compare(symbol, definition, isStartUp); });
  }
}

/// Against the declarations of the modules that came before.
void checkDefinitions(const SymbolModule& module, bool isStartUp) {
  for (const IndexedSymbol& symbol : module.symbols) {
    if (symbol.role != SymbolRole::Definition && symbol.role != SymbolRole::Common) continue;
    forEachSymbol(Side::Declarations, symbol.key, [&](IndexedSymbol& declaration) {
      if (declaration.module != &module) compare(declaration, symbol, isStartUp);
    });
  }
}

/// A lazy binding may have been made since.
void settleDoubts(bool isStartUp) {
  for (SymbolModule* module = firstSymbolModule(); module != nullptr; module = module->next) {
    if (module->hasDoubts) checkDeclarations(*module, isStartUp);
  }
}

}  // namespace
}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

void belay_addSymbols(Address begin, Address end) {
  if (begin == end) return;
  const SymbolsLocked locked;
  SymbolModule& module = indexSymbols({begin, end});
  if (isTurnedOff(Kind::DeclConflict, true)) return;
  const bool isStartUp = module.linkage.isProgram;  // its constructors run after those of its libraries
  if (isStartUp) settleDoubts(true);
  checkDeclarations(module, isStartUp);
  checkDefinitions(module, isStartUp);
}

void belay_removeSymbols(Address begin, Address end) {
  if (begin == end) return;
  const SymbolsLocked locked;
  settleDoubts(false);
  if (!linkageAt(begin).isProgram) forgetSymbols(begin);
}

}  // namespace belay::abi
