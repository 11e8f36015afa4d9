#include "runtime/checks/symbols.h"

#include <pthread.h>

#include <utility>

#include "runtime/platform/memory.h"
#include "runtime/threads/traces.h"

namespace belay::runtime {
namespace {

using abi::SymbolTable;

constexpr std::uint64_t kBuckets = 1 << 16;

constinit Lock indexLock;
IndexedSymbol** buckets;  // for each side
SymbolModule* modules;

std::span<const abi::Symbol> symbolsOf(const SymbolTable& table) {
  return {reinterpret_cast<const abi::Symbol*>(&table + 1), table.count};
}

template <typename Visit>
void forEachTable(Range tables, Visit visit) {
  for (Address next = tables.start; next < tables.end;) {
    const SymbolTable& table = *at<SymbolTable>(next);
    visit(table);
    next += sizeof table + symbolsOf(table).size_bytes();
  }
}

/// That of an unloaded module, if one is large enough.
SymbolModule& moduleFor(std::uint64_t count) {
  for (SymbolModule* module = modules; module != nullptr; module = module->next) {
    if (module->tables == 0 && module->capacity >= count) return *module;
  }
  auto* module = allocateInternal<SymbolModule>();
  module->symbols = {allocateInternal<IndexedSymbol>(count), count};
  module->capacity = count;
  module->next = std::exchange(modules, module);
  return *module;
}

void insert(IndexedSymbol& symbol) {
  symbol.link = &bucketOf(symbol.isDeclaration() ? Side::Declarations : Side::Definitions, symbol.key);
  symbol.next = std::exchange(*symbol.link, &symbol);
  if (symbol.next != nullptr) symbol.next->link = &symbol.next;
}

}  // namespace

constinit std::atomic<std::uint64_t> symbolGeneration;

Lock& SymbolsLocked::lock() { return indexLock; }

IndexedSymbol*& bucketOf(Side side, std::uint64_t key) {
  if (buckets == nullptr) buckets = allocateInternal<IndexedSymbol*>(2 * kBuckets);
  return buckets[static_cast<unsigned>(side) * kBuckets + hashFinish(key) % kBuckets];
}

SymbolModule& indexSymbols(Range tables) {
  // Later than the runtime's other handlers, so the lock is taken before theirs, as it is for a report.
  const auto unlock = [] { indexLock.unlock(); };
  if (modules == nullptr) pthread_atfork([] { indexLock.lock(); }, unlock, unlock);

  std::uint64_t count = 0;
  forEachTable(tables, [&count](const SymbolTable& table) { count += table.count; });
  SymbolModule& module = moduleFor(count);
  module = {module.next, tables.start, {module.symbols.data(), count}, module.capacity, linkageAt(tables.start)};
  IndexedSymbol* next = module.symbols.data();
  forEachTable(tables, [&](const SymbolTable& table) {
    for (const abi::Symbol& symbol : symbolsOf(table)) {
      *next = {.key = symbol.key,
               .remark = at<abi::Remark>(addressOf(table.sites.get()) + symbol.remark),
               .module = &module,
               .role = symbol.role};
      insert(*next++);
    }
  });
  ++symbolGeneration;
  return module;
}

void forgetSymbols(Address tables) {
  for (SymbolModule* module = modules; module != nullptr; module = module->next) {
    if (module->tables != tables) continue;
    for (const IndexedSymbol& symbol : module->symbols) {
      *symbol.link = symbol.next;
      if (symbol.next != nullptr) symbol.next->link = symbol.link;
    }
    module->tables = 0;
    module->hasDoubts = false;
  }
  ++symbolGeneration;
}

SymbolModule* firstSymbolModule() { return modules; }

}  // namespace belay::runtime
