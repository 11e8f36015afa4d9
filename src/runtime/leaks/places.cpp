#include "runtime/leaks/places.h"

#include <span>
#include <utility>

#include "runtime/blocks/globals.h"
#include "runtime/platform/memory.h"

namespace belay::runtime {
namespace {

struct Section {
  Range range;  // empty once it is unloaded
  Section* next;
};

Section* sections;

Section* sectionAt(Address start) {
  Section* section = sections;
  while (section != nullptr && section->range.start != start) section = section->next;
  return section;
}

}  // namespace

void addSiteTables(Range section) {
  const Locked locked(globalsLock);
  Section* entry = sectionAt(0);
  if (entry == nullptr) {
    entry = allocateInternal<Section>();
    entry->next = std::exchange(sections, entry);
  }
  entry->range = section;
}

void removeSiteTables(Range section) {
  const Locked locked(globalsLock);
  if (Section* entry = sectionAt(section.start)) entry->range = {};
}

const abi::Loss* lossAt(std::uint32_t place) {
  const Locked locked(globalsLock);
  for (const Section* section = sections; section != nullptr; section = section->next) {
    for (Address next = section->range.start; next < section->range.end;) {
      const auto& table = *at<const abi::SiteTable>(next);
      next += table.mark == abi::kSiteTableMark ? table.bytes : 8;
      if (table.mark != abi::kSiteTableMark || place - table.firstPlace >= table.lossCount) continue;
      return table.losses.get()[place - table.firstPlace].get();
    }
  }
  return nullptr;
}

}  // namespace belay::runtime
