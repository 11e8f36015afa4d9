#include "runtime/blocks/storage.h"

#include "runtime/blocks/pieces.h"
#include "runtime/blocks/strays.h"

namespace belay::runtime {
namespace {

constexpr std::uint64_t kLargestPart = 64 * GiB;

/// In a local's first granule: the life that its parts belong to.
constexpr Lane kLifeOfParts = Lane::Successor;

void wipe(Range range) {
  forgetPieces(range);
  if (anyPoison) wipePoison(range);
}

}  // namespace

bool anyPoison;

bool claimStorage(Range range, std::uint8_t state) {
  const Record record = recordAt(range.start);
  if (range.empty() || range.size() > kLargestPart || range.end > abi::kAddressMask ||
      !record.admits(range.start, range.size())) {
    return false;
  }
  if (!arePartsCurrent(range.start)) {
    if (record.isBlank()) return false;
    wipe({record.start(), record.end()});
    storeRelaxed(headOf(record)[kLifeOfParts], lifeOf(headOf(record), self()));
  }
  const auto mark = [state](Address address) {
    setFlags(chunkOf(address).runtimeFlags, kHoldsParts | state);
    setFlags(chunkOf(address).flags, abi::kContested);
  };
  forEachChunkPart(range, [&mark](Range part) { mark(part.start); });
  if (!record.isBlank()) mark(record.start());
  if (kHeapSpace.contains(range.start)) mark(heapRecordAt(range.start).start());  // it may be a fiber's stack
  return true;
}

bool areLocalPartsCurrent(Address address) {
  const Record record = recordAt(address);
  if (record.isBlank() || !record.admits(address, 1)) return false;
  const Record head = headOf(record);
  const std::uint64_t life = loadRelaxed(head[Lane::Identity]) & ~kIdentityFlags;
  return life >> kSerialShift != 0 && life == loadRelaxed(head[kLifeOfParts]);
}

void forgetParts(Range range) {
  bool hasParts = false;
  forEachChunkPart(range, [&hasParts](Range part) { hasParts |= holdsParts(part.start); });
  if (!hasParts) return;
  const Locked locked(partsLock);
  wipe(range);
}

void changePoison(Range range, Poison poison) {
  const Locked locked(partsLock);
  if (!claimStorage(range, poison != Poison::None ? kHoldsPoison : 0)) return;
  anyPoison = true;
  setPoison(range, poison);
}

std::optional<Address> findPoison(Range range) {
  if (!loadRelaxed(anyPoison) || range.size() > kLargestPart) return std::nullopt;
  const Address first = firstPoisoned(range);
  return first != range.end && arePartsCurrent(first) ? std::optional(first) : std::nullopt;
}

}  // namespace belay::runtime
