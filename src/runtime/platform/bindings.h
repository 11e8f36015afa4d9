// Which module the dynamic linker gives a name from. It only reads the linker's tables, so nothing is bound early.
#pragma once

#include <elf.h>

#include "runtime/platform/system.h"

namespace belay::runtime {

/// A module's dynamic section.
struct Linkage {
  Address bias = 0;
  const Elf64_Sym* symbols = nullptr;
  const char* names = nullptr;
  const std::uint32_t *gnuHash = nullptr, *oldHash = nullptr;
  std::span<const Elf64_Rela> eager, lazy;  ///< Without the relative ones that lead them.
  bool isProgram = false;

  /// Null if it names no symbol.
  [[nodiscard]] const char* nameIn(const Elf64_Rela& relocation) const {
    const std::uint32_t index = ELF64_R_SYM(relocation.r_info);
    return index != 0 ? names + symbols[index].st_name : nullptr;
  }
};

Linkage linkageAt(Address address);

enum class Bound : std::uint8_t { Elsewhere, There, Unknown };

/// Whether the relocation of `user` is bound to `definer`, or will be. At start-up all modules are in one scope.
Bound bindingOf(const Linkage& user, const Elf64_Rela& relocation, const Linkage& definer, bool isStartUp);

}  // namespace belay::runtime
