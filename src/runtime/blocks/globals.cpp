#include "runtime/blocks/globals.h"

#include <utility>

#include "runtime/blocks/storage.h"
#include "runtime/records/notes.h"

namespace belay::runtime {
namespace {

using abi::Global;
using abi::GlobalRole;

struct ModuleWithThreadLocals {
  Globals globals;  // empty once it is unloaded
  ModuleWithThreadLocals* next;
};

ModuleWithThreadLocals* modules;

Address targetOf(const Global& global) { return addressOf(&global) + global.target; }

/// The calling thread's instance, if it is thread-local.
Range rangeOf(const Global& global) {
  const Address start = global.role == GlobalRole::Block ? targetOf(global) : at<Address()>(targetOf(global))();
  return {start, start + global.variable.get()->size};
}

void add(const Global& global) {
  const Range block = rangeOf(global);
  // The thread-locals of a module that is loaded late lie in a heap block, and have its bounds.
  if (kHeapSpace.contains(block.start) || block.start % kGranuleSize != 0) return;
  forEachChunkPart(granulesOf(block), [&](Range part) {
    // A chunk that the block fills needs no records of its own, unless a stack is what fills it.
    if (part.size() == kChunkSize && part.start != block.start && global.role == GlobalRole::Block) {
      mapChunk(part.start, 0, recordAt(block.start));
    } else {
      mapGranules(part.start);
      paintGranules(part, block.start, block.end);
    }
  });
  recordAt(block.start)[Lane::Identity] = addressOf(global.variable.get());
}

void remove(const Global& global) {
  const Range granules = granulesOf(rangeOf(global));
  if (kHeapSpace.contains(granules.start)) return;
  clearGranules(granules);
  dropNotes(granules);
  forgetParts(granules);
  forEachChunkPart(granules, [](Range part) {
    if (!hasGranules(chunkOf(part.start))) mapChunk(part.start, 0, Record());
  });
}

void forEach(Globals globals, GlobalRole role, void (*visit)(const Global&)) {
  for (const Global& global : globals) {
    if (global.role == role && global.target != 0) visit(global);
  }
}

void forEachThreadLocal(void (*visit)(const Global&)) {
  const Locked locked(globalsLock);
  for (const auto* module = modules; module != nullptr; module = module->next) {
    forEach(module->globals, GlobalRole::ThreadLocal, visit);
  }
}

ModuleWithThreadLocals* moduleWith(const Global* first) {
  auto* module = modules;
  while (module != nullptr && module->globals.data() != first) module = module->next;
  return module;
}

}  // namespace

constinit Lock globalsLock;

void addGlobals(Globals globals) {
  forEach(globals, GlobalRole::Block, add);
  forEach(globals, GlobalRole::ThreadLocal, add);
  forEach(globals, GlobalRole::Initialiser, [](const Global& global) { at<void()>(targetOf(global))(); });
  if (std::ranges::none_of(globals, [](const Global& global) { return global.role == GlobalRole::ThreadLocal; })) {
    return;
  }
  const Locked locked(globalsLock);
  auto* module = moduleWith(nullptr);
  if (module == nullptr) {
    module = allocateInternal<ModuleWithThreadLocals>();
    module->next = std::exchange(modules, module);
  }
  module->globals = globals;
}

void removeGlobals(Globals globals) {
  forEach(globals, GlobalRole::Block, remove);
  forEach(globals, GlobalRole::ThreadLocal, remove);
  const Locked locked(globalsLock);
  if (auto* module = moduleWith(globals.data())) module->globals = {};
}

void addThreadLocals() { forEachThreadLocal(add); }

void removeThreadLocals() { forEachThreadLocal(remove); }

}  // namespace belay::runtime
