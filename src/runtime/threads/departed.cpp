#include "runtime/threads/departed.h"

#include <cstring>

namespace belay::runtime {
namespace {

/// A segment of code that was loaded when some module was about to be unloaded.
struct Seen {
  Module module;  ///< With its own copy of the path.
  Seen* next;
};

struct Departure {
  const Seen* segment;
  std::atomic<TraceId> firstWithout;
  Departure* earlier;
};

std::atomic<Seen*> seen;
std::atomic<Departure*> latest;

bool isSame(const Module& one, const Module& other) {
  return one.segment.start == other.segment.start && one.segment.end == other.segment.end &&
         std::strcmp(one.path, other.path) == 0;
}

template <typename Node>
void push(std::atomic<Node*>& list, Node* node, Node* Node::* link) {
  while (!list.compare_exchange_weak(node->*link, node)) continue;
}

const Seen* remember(const Module& module) {
  for (const Seen* each = seen.load(); each != nullptr; each = each->next) {
    if (isSame(each->module, module)) return each;
  }
  const std::size_t size = std::strlen(module.path) + 1;
  auto* fresh = allocateInternal<Seen>();
  fresh->module = module;
  fresh->module.path = static_cast<char*>(std::memcpy(allocateInternal<char>(size), module.path, size));
  push(seen, fresh, &Seen::next);
  return fresh;
}

/// A plug-in that comes and goes in one place needs only one entry.
void depart(const Seen* segment) {
  for (Departure* each = latest.load(); each != nullptr; each = each->earlier) {
    if (each->segment->module.segment.within(segment->module.segment).empty()) continue;
    if (each->segment != segment) break;
    each->firstWithout = startNewTraces();
    return;
  }
  auto* departure = allocateInternal<Departure>();
  departure->segment = segment;
  departure->firstWithout = startNewTraces();
  push(latest, departure, &Departure::earlier);
}

}  // namespace

int noteDepartures(int (*unload)(void*), void* handle) {
  // Those that were loaded last are the ones that can go.
  constexpr unsigned kMost = 512;
  struct Loaded {
    const Seen* segments[kMost];
    unsigned count;
  } loaded{{}, 0};
  forEachCodeSegment(
      [](const Module& module, void* context) {
        auto& list = *static_cast<Loaded*>(context);
        list.segments[list.count++ % kMost] = remember(module);
      },
      &loaded);
  const int result = unload(handle);
  for (const Seen* segment : std::span(loaded.segments, std::min(loaded.count, kMost))) {
    if (!isSame(moduleAt(segment->module.segment.start).value_or(Module{}), segment->module)) depart(segment);
  }
  return result;
}

std::optional<Module> moduleAt(Address address, TraceId when) {
  const Seen* found = nullptr;
  for (const Departure* each = latest.load(); each != nullptr; each = each->earlier) {
    if (when < each->firstWithout.load() && each->segment->module.segment.contains(address)) found = each->segment;
  }
  return found != nullptr ? found->module : moduleAt(address);
}

}  // namespace belay::runtime
