#include "runtime/libc/ownership.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>

#include <climits>
#include <utility>

#include "runtime/findings/settings.h"
#include "runtime/platform/linkage.h"
#include "runtime/platform/modules.h"

#ifdef BELAY_STATIC

void belay::runtime::findEarlierHeap() {}
void belay::runtime::mentionEarlierHeap() {}

#else

BELAY_DECLARE_REAL(dlopen);

namespace belay::runtime {
namespace {

Module ownModule() { return moduleAt(addressOf(&findEarlierHeap)).value_or(Module{}); }

bool isAllocator(std::string_view symbol) {
  constexpr std::string_view kNames[] = {"malloc",        "calloc",         "realloc", "free",    "memalign",
                                         "aligned_alloc", "posix_memalign", "valloc",  "pvalloc", "malloc_usable_size"};
  constexpr std::string_view kOperators[] = {"_Znwm", "_Znam", "_ZdlPv", "_ZdaPv"};
  return std::ranges::find(kNames, symbol) != std::end(kNames) ||
         std::ranges::any_of(kOperators, [symbol](std::string_view start) { return symbol.starts_with(start); });
}

template <typename T>
T* dynamicTable(const link_map& library, Elf64_Sxword tag) {
  const Elf64_Dyn* entry = library.l_ld;
  while (entry->d_tag != DT_NULL && entry->d_tag != tag) ++entry;
  return entry->d_tag == tag ? at<T>(entry->d_un.d_ptr) : nullptr;  // the loader has made it absolute
}

/// The GNU hash table lists the defined symbols last, in chains whose final links are odd.
std::span<Elf64_Sym> definedSymbols(const link_map& library) {
  struct Header {
    std::uint32_t buckets, firstSymbol, filterWords, shift;
  };
  const auto* header = dynamicTable<const Header>(library, DT_GNU_HASH);
  if (header == nullptr) return {};
  const std::span buckets(at<const std::uint32_t>(addressOf(header + 1) + 8UL * header->filterWords), header->buckets);
  std::uint32_t last = std::max(*std::ranges::max_element(buckets), header->firstSymbol) - header->firstSymbol;
  while (buckets.data()[buckets.size() + last] % 2 == 0) ++last;
  return {dynamicTable<Elf64_Sym>(library, DT_SYMTAB) + header->firstSymbol, last + 1};
}

/// Makes the library's own symbols for the allocator name the runtime's, wherever the program uses those.
void redirectAllocator(const char* name) {
  void* handle = BELAY_REAL(dlopen)(name, RTLD_LAZY | RTLD_NOLOAD);
  link_map* library = nullptr;
  if (handle == nullptr || dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&library)) != 0) return;
  const char* strings = dynamicTable<const char>(*library, DT_STRTAB);
  const Range ours = ownModule().segment;
  for (Elf64_Sym& symbol : definedSymbols(*library)) {
    if (!isAllocator(strings + symbol.st_name) || ours.contains(library->l_addr + symbol.st_value)) continue;
    const Address used = addressOf(dlsym(RTLD_DEFAULT, strings + symbol.st_name));
    const Address page = roundDown(addressOf(&symbol.st_value), kPageSize);
    const int protection = moduleAt(page).value_or(Module{}).protection;
    if (!ours.contains(used) || systemCall(SYS_mprotect, page, kPageSize, protection | PROT_WRITE) != 0) continue;
    symbol.st_value = used - library->l_addr;
    systemCall(SYS_mprotect, page, kPageSize, protection);
  }
}

}  // namespace

void findEarlierHeap() {
  // The loader lists the modules in the order in which it searches them.
  const Address bias = ownModule().bias;
  bool isLate = false;
  for (const link_map* module = _r_debug.r_map; module != nullptr && module->l_addr != bias; module = module->l_next) {
    isLate |= std::string_view(module->l_name).ends_with("/libc.so.6");
  }
  void* program = isLate ? BELAY_REAL(dlopen)(nullptr, RTLD_LAZY) : nullptr;
  if (program == nullptr) return;
  const auto find = [program]<typename Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(program, name));
  };
  find(earlierHeap.malloc, "malloc");
  find(earlierHeap.calloc, "calloc");
  find(earlierHeap.realloc, "realloc");
  find(earlierHeap.free, "free");
  find(earlierHeap.memalign, "memalign");
  find(earlierHeap.usableSize, "malloc_usable_size");
}

void mentionEarlierHeap() {
  static bool isSaid;
  if (earlierHeap.malloc == nullptr || options.notes == 0 || std::exchange(isSaid, true)) return;
  char buffer[PATH_MAX + 256];
  Text note(buffer);
  note
      << "belay: note: heap blocks are not checked, since the runtime was loaded after the C library; link the program "
         "with belay-cc, or run it with LD_PRELOAD="
      << ownModule().path << '\n';
  printError(note.view());
}

// A plug-in that binds deeply looks in its own libraries first. `dlopen` goes by its caller's search path, so this
// must not leave a frame.
BELAY_EXPORT void* load(const char* path, int flags) BELAY_WRAPPER(dlopen);
void* load(const char* path, int flags) {
  if ((flags & RTLD_DEEPBIND) != 0 && earlierHeap.malloc == nullptr) {
    for (const char* library : {"libc.so.6", "libstdc++.so.6", "libc++abi.so.1"}) redirectAllocator(library);
  }
  void* (*real)(const char*, int) = BELAY_REAL(dlopen);
  [[clang::musttail]] return real(path, flags);
}

}  // namespace belay::runtime

#endif
