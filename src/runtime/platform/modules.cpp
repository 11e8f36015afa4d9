#include "runtime/platform/modules.h"

#include <link.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include <climits>
#include <span>

namespace belay::runtime {
namespace {

pthread_mutex_t* loadersLock;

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

Module describe(const dl_phdr_info& module, const Elf64_Phdr& header, Range segment) {
  const auto has = [&header](std::uint32_t flag, int protection) {
    return (header.p_flags & flag) != 0 ? protection : 0;
  };
  return {module.dlpi_name, module.dlpi_addr, segment,
          has(PF_R, PROT_READ) | has(PF_W, PROT_WRITE) | has(PF_X, PROT_EXEC)};
}

}  // namespace

// It has no name. It is the one in the loader's data that this thread holds during a visit, and not afterwards.
void findLoadersLock() {
  const long thread = systemCall(SYS_gettid);
  const Address loader = getauxval(AT_BASE);
  pthread_mutex_t* held[4] = {};
  std::size_t count = 0;
  forEachSegment([&](const dl_phdr_info& module, const Elf64_Phdr& header, Range segment) {
    if (loader == 0 || module.dlpi_addr != loader || (header.p_flags & PF_W) == 0) return false;
    for (Address next = roundUp(segment.start, 8); segment.holds(next, sizeof(pthread_mutex_t)); next += 8) {
      const auto& state = at<pthread_mutex_t>(next)->__data;
      if (state.__owner == thread && state.__kind == PTHREAD_MUTEX_RECURSIVE && state.__count == 1 &&
          count < std::size(held)) {
        held[count++] = at<pthread_mutex_t>(next);
      }
    }
    return false;
  });
  for (pthread_mutex_t* lock : std::span(held, count)) {
    if (lock->__data.__owner != thread) loadersLock = lock;
  }
}

void freeLoadersLock() {
  if (loadersLock != nullptr) loadersLock->__data = {.__kind = PTHREAD_MUTEX_RECURSIVE};
}

const char* pathOf(const Module& module) {
  if (*module.path != 0) return module.path;
  static char program[PATH_MAX];
  if (program[0] == 0) systemCall(SYS_readlink, "/proc/self/exe", program, sizeof program - 1);
  return program[0] != 0 ? program : program_invocation_name;
}

void forEachCodeSegment(void (*visit)(const Module&, void*), void* context) {
  forEachSegment([=](const dl_phdr_info& module, const Elf64_Phdr& header, Range segment) {
    if ((header.p_flags & PF_X) != 0) visit(describe(module, header, segment), context);
    return false;
  });
}

std::optional<Module> moduleAt(Address address) {
  std::optional<Module> found;
  forEachSegment([&](const dl_phdr_info& module, const Elf64_Phdr& header, Range segment) {
    if (segment.contains(address)) found = describe(module, header, segment);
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
