#include "runtime/unset/births.h"

#include "runtime/records/shadow.h"
#include "runtime/threads/traces.h"

namespace belay::runtime {
namespace {

constexpr unsigned kIndexBits = 20;
constexpr std::uint32_t kCapacity = 1U << kIndexBits;

/// Open addressing; entry 0 stays unknown.
std::uint64_t* births() { return table<std::uint64_t>(Table::Births); }

std::uint32_t indexOf(Birth birth) {
  const auto bits = static_cast<std::uint64_t>(birth);
  const std::uint64_t home = hashFinish(bits);
  for (std::uint64_t probe = 0; probe < 32; ++probe) {
    const std::uint32_t index = std::max<std::uint32_t>((home + probe) % kCapacity, 1);
    std::uint64_t owner = loadRelaxed(births()[index]);
    if (owner == 0 &&
        __atomic_compare_exchange_n(&births()[index], &owner, bits, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
      return index;
    }
    if (owner == bits) return index;
  }
  return 0;
}

/// Never zero.
std::uint32_t sealOf(const Holder& holder) {
  return (hashFinish(static_cast<std::uint64_t>(holder.birth)) | 1) << kIndexBits;
}

}  // namespace

Birth birthAt(const Holder& holder, Address address) {
  const std::uint32_t index = loadRelaxed(sideWordOf(address)) ^ sealOf(holder);
  return index < kCapacity ? Birth{loadRelaxed(births()[index])} : holder.birth;
}

void setBirth(const Holder& holder, Range bytes, Birth birth) {
  const std::uint32_t entry = birth == holder.birth ? 0 : indexOf(birth) | sealOf(holder);
  for (Address word = roundDown(bytes.start, 8); word < bytes.end; word += 8) {
    if (loadRelaxed(sideWordOf(word)) != entry) storeRelaxed(sideWordOf(word), entry);
  }
}

}  // namespace belay::runtime
