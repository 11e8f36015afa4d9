#include "runtime/platform/modules.h"

#include <link.h>

#include <span>

namespace belay::runtime {
namespace {

/// Calls `visit` with each loaded segment and its module, until it returns true.
template <typename Visit>
void forEachSegment(Visit visit) {
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t, void* context) {
        for (const Elf64_Phdr& header : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
          const Address start = module->dlpi_addr + header.p_vaddr;
          if (header.p_type != PT_LOAD) continue;
          if ((*static_cast<Visit*>(context))(*module, header, Range{start, start + header.p_memsz})) return 1;
        }
        return 0;
      },
      &visit);
}

}  // namespace

std::optional<Module> moduleAt(Address address) {
  std::optional<Module> found;
  forEachSegment([&](const dl_phdr_info& module, const Elf64_Phdr&, Range segment) {
    if (segment.contains(address)) found = Module{module.dlpi_name, module.dlpi_addr, segment};
    return found.has_value();
  });
  return found;
}

void forEachDataSegment(void (*visit)(Range)) {
  forEachSegment([visit](const dl_phdr_info&, const Elf64_Phdr& header, Range segment) {
    if ((header.p_flags & PF_W) != 0) visit(segment);
    return false;
  });
}

}  // namespace belay::runtime
