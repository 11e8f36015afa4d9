#include "runtime/platform/bindings.h"

#include <link.h>

#include <cstring>

namespace belay::runtime {
namespace {

std::span<const Elf64_Phdr> headersOf(const dl_phdr_info& module) { return {module.dlpi_phdr, module.dlpi_phnum}; }

Linkage linkageOf(const dl_phdr_info& module) {
  Linkage linkage{.bias = module.dlpi_addr, .isProgram = *module.dlpi_name == 0};
  const auto headers = headersOf(module);
  const auto dynamic = std::ranges::find(headers, Elf64_Word{PT_DYNAMIC}, &Elf64_Phdr::p_type);
  if (dynamic == headers.end()) return linkage;
  const auto value = [&](Elf64_Sxword tag) {
    const auto* entry = at<Elf64_Dyn>(linkage.bias + dynamic->p_vaddr);
    while (entry->d_tag != DT_NULL && entry->d_tag != tag) ++entry;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
  };
  // The loader relocates the section where it is writable.
  const auto address = [&](Elf64_Sxword tag) {
    const Address stated = value(tag);
    return stated != 0 && stated < linkage.bias ? stated + linkage.bias : stated;
  };
  linkage.symbols = at<Elf64_Sym>(address(DT_SYMTAB));
  linkage.names = at<char>(address(DT_STRTAB));
  linkage.gnuHash = at<std::uint32_t>(address(DT_GNU_HASH));
  linkage.oldHash = at<std::uint32_t>(address(DT_HASH));
  linkage.eager =
      std::span(at<Elf64_Rela>(address(DT_RELA)), value(DT_RELASZ) / sizeof(Elf64_Rela)).subspan(value(DT_RELACOUNT));
  linkage.lazy = {at<Elf64_Rela>(address(DT_JMPREL)), value(DT_PLTRELSZ) / sizeof(Elf64_Rela)};
  return linkage;
}

/// In the order of loading.
template <typename Visit>
void forEachModule(Visit visit) {
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t, void* context) {
        (*static_cast<Visit*>(context))(*module);
        return 0;
      },
      &visit);
}

/// Calls `visit` with the index of each symbol that may have the name.
template <typename Visit>
void forEachCandidate(const Linkage& module, std::string_view name, Visit visit) {
  if (module.gnuHash == nullptr) {
    for (std::uint32_t index = 1; module.oldHash != nullptr && index < module.oldHash[1]; ++index) visit(index);
    return;
  }
  std::uint32_t hash = 5381;
  for (const unsigned char letter : name) hash = 33 * hash + letter;
  const std::uint32_t bucketCount = module.gnuHash[0];
  const std::uint32_t firstSymbol = module.gnuHash[1];
  const std::uint32_t* buckets = module.gnuHash + 4 + 2 * module.gnuHash[2];  // after the header and the filter
  std::uint32_t index = bucketCount != 0 ? buckets[hash % bucketCount] : 0;
  for (bool isLast = index == 0; !isLast; ++index) {
    visit(index);
    isLast = (buckets[bucketCount + index - firstSymbol] & 1) != 0;
  }
}

bool isCopy(const Linkage& module, const Elf64_Sym& symbol) {
  return module.isProgram && ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT &&
         std::ranges::any_of(module.eager, [&symbol](const Elf64_Rela& relocation) {
           return ELF64_R_TYPE(relocation.r_info) == R_X86_64_COPY && relocation.r_offset == symbol.st_value;
         });
}

/// What the loaded modules export under one name.
struct Exports {
  unsigned count = 0;
  unsigned inDefiner = 0;  ///< More than one are versions.
  bool definerIsFirst = false;
  Bound bySlot = Bound::Unknown;

  void add(Address address, bool isDefiners, Address inSlot) {
    if (address == inSlot) bySlot = isDefiners ? Bound::There : Bound::Elsewhere;
    definerIsFirst |= isDefiners && count == 0;
    inDefiner += isDefiners ? 1 : 0;
    ++count;
  }
};

}  // namespace

Linkage linkageAt(Address address) {
  Linkage found;
  forEachModule([&](const dl_phdr_info& module) {
    const auto holds = [&](const Elf64_Phdr& header) {
      return header.p_type == PT_LOAD && address - module.dlpi_addr - header.p_vaddr < header.p_memsz;
    };
    if (std::ranges::any_of(headersOf(module), holds)) found = linkageOf(module);
  });
  return found;
}

Bound bindingOf(const Linkage& user, const Elf64_Rela& relocation, const Linkage& definer, bool isStartUp) {
  const std::uint32_t type = ELF64_R_TYPE(relocation.r_info);
  Address inSlot = 0;
  if (type == R_X86_64_GLOB_DAT || type == R_X86_64_JUMP_SLOT || type == R_X86_64_64) {
    std::memcpy(&inSlot, at<void>(user.bias + relocation.r_offset), sizeof inSlot);
    inSlot -= relocation.r_addend;
    if (inSlot == 0) return Bound::Elsewhere;  // a weak reference that found nothing
  }
  const std::string_view name = user.nameIn(relocation);
  Exports exports;
  forEachModule([&](const dl_phdr_info& loaded) {
    const Linkage module = linkageOf(loaded);
    forEachCandidate(module, name, [&](std::uint32_t index) {
      const Elf64_Sym& symbol = module.symbols[index];
      if (symbol.st_shndx != SHN_UNDEF && module.names + symbol.st_name == name && !isCopy(module, symbol)) {
        exports.add(module.bias + symbol.st_value, module.symbols == definer.symbols, inSlot);
      }
    });
  });
  if (exports.inDefiner != 1) return Bound::Elsewhere;
  if (exports.bySlot != Bound::Unknown) return exports.bySlot;
  // It is lazy, thread-local or a copy, or leads to the program's stub.
  if (exports.count == 1) return Bound::There;
  if (!isStartUp) return Bound::Unknown;
  return exports.definerIsFirst ? Bound::There : Bound::Elsewhere;
}

}  // namespace belay::runtime
