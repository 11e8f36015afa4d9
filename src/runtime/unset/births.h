// Where the unset bytes in each word of memory began, if that was not in the block that holds them now.
//
// Only copies write here, so fresh memory costs nothing. An entry counts only for the holder that it was made for.
#pragma once

#include "runtime/records/shadow.h"
#include "runtime/unset/holder.h"

namespace belay::runtime {

inline constexpr unsigned kBirthIndexBits = 20;
inline constexpr std::uint32_t kBirthCapacity = 1U << kBirthIndexBits;

/// Open addressing; entry 0 stays unknown.
inline std::uint64_t* births() { return table<std::uint64_t>(Table::Births); }

[[gnu::always_inline]] inline std::uint32_t indexOf(Birth birth) {
  const auto bits = static_cast<std::uint64_t>(birth);
  const std::uint64_t home = hashFinish(bits);
#pragma nounroll
  for (std::uint64_t probe = 0; probe < 32; ++probe) {
    const std::uint32_t index = std::max<std::uint32_t>((home + probe) % kBirthCapacity, 1);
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
inline std::uint32_t sealOf(const Holder& holder) {
  return (hashFinish(static_cast<std::uint64_t>(holder.birth)) | 1) << kBirthIndexBits;
}

[[gnu::always_inline]] inline Birth birthAt(const Holder& holder, Address address) {
  const std::uint32_t index = loadRelaxed(sideWordOf(address)) ^ sealOf(holder);
  return index < kBirthCapacity ? Birth{loadRelaxed(births()[index])} : holder.birth;
}

[[gnu::always_inline]] inline std::uint32_t entryFor(const Holder& holder, Birth birth) {
  return birth == holder.birth ? 0 : indexOf(birth) | sealOf(holder);
}

[[gnu::always_inline]] inline void setEntry(Address address, std::uint32_t entry) {
  if (loadRelaxed(sideWordOf(address)) != entry) storeRelaxed(sideWordOf(address), entry);
}

inline void setBirth(const Holder& holder, Range bytes, Birth birth) {
  const std::uint32_t entry = entryFor(holder, birth);
  for (Address word = roundDown(bytes.start, 8); word < bytes.end; word += 8) setEntry(word, entry);
}

/// Copies word by word. Neighbours mostly have one birth.
class BirthCopier {
 public:
  BirthCopier(const Holder& target, const Holder& source) : target_(target), source_(source) {}

  [[gnu::always_inline]] void copy(Address to, Address from) {
    if (const std::uint32_t entry = loadRelaxed(sideWordOf(from)); entry != inSource_) {
      inSource_ = entry;
      inTarget_ = entryFor(target_, birthAt(source_, from));
    }
    setEntry(to, inTarget_);
  }

 private:
  const Holder &target_, &source_;
  std::uint64_t inSource_ = UINT64_MAX;
  std::uint32_t inTarget_ = 0;
};

}  // namespace belay::runtime
