#include "runtime/blocks/mappings.h"

#include <sys/mman.h>

#include <utility>

namespace belay::runtime {
namespace {

constexpr unsigned kSmallestShift = 17, kClassCount = 16;
constexpr std::uint64_t kClassSpace = kMappingSpace.size() / kClassCount;
constexpr std::uint64_t kRecordsPerClass = kClassSpace >> kSmallestShift;
static_assert(kRecordsPerClass * kClassCount <= kRecordsPerZone);

/// How many free slots of a class, or how much of their space, must wait before the oldest is reused.
constexpr std::uint64_t kWaitingSlots = 4096, kWaitingSpace = 16 * GiB;

enum class Use : std::uint8_t {
  Fresh,
  Taken,
  Live,
  Freed,
  Foreign,  ///< What is mapped there is no block.
};

/// It lies in lanes of the slot's record that mappings do not use otherwise.
struct State {
  Use use;
  bool isQueued;
  TraceId freedBy;
};
constexpr Lane kState{9}, kNextFree{10}, kFormerEnd{11}, kObject{12};

class Slot {
 public:
  explicit Slot(Address address)
      : sizeClass((address - kMappingSpace.start) / kClassSpace),
        range{roundDown(address, sizeOf(sizeClass)), roundDown(address, sizeOf(sizeClass)) + sizeOf(sizeClass)},
        record(kMappingRecords + sizeClass * kRecordsPerClass + address % kClassSpace / sizeOf(sizeClass)) {}

  static std::uint64_t sizeOf(unsigned sizeClass) { return std::uint64_t{1} << (kSmallestShift + sizeClass); }

  [[nodiscard]] State& state() const { return *at<State>(addressOf(&record[kState])); }

  /// The last chunk stays empty, since a stack takes over the records of the chunk above it.
  [[nodiscard]] bool canHold(Range block) const {
    return Range{range.start, range.end - kChunkSize}.holds(block.start, block.size());
  }

  void mapTo(Record target) const {
    forEachChunkPart(range, [target](Range chunk) {
      if (chunkOf(chunk.start).firstRecord == target.number()) return;
      clearGranules(chunk);
      mapChunk(chunk.start, 0, target);
    });
  }

  unsigned sizeClass;
  Range range;
  Record record;
};

struct SlotClass {
  std::uint64_t slotsUsed;
  std::uint64_t freeCount;
  Address oldestFree, newestFree;
};

SlotClass classes[kClassCount];
std::uint32_t placedCount;

/// A signal handler may map memory too.
class Held {
  SignalsBlocked blocked_;
  Locked locked_{mappingsLock};
};

template <typename Visit>
void forEachSlot(Range range, Visit visit) {
  range = range.within(kMappingSpace);
  for (Address next = range.start; next < range.end; next = Slot(next).range.end) visit(Slot(next));
}

void setUse(const Slot& slot, Use use) {
  const auto counts = [](Use each) { return each == Use::Taken || each == Use::Live ? 1 : 0; };
  placedCount += counts(use) - counts(std::exchange(slot.state().use, use));
}

void enqueue(const Slot& slot) {
  if (std::exchange(slot.state().isQueued, true)) return;
  SlotClass& own = classes[slot.sizeClass];
  (own.freeCount++ == 0 ? own.oldestFree : Slot(own.newestFree).record[kNextFree]) = slot.range.start;
  own.newestFree = slot.range.start;
}

Address takeSlot(unsigned sizeClass) {
  SlotClass& own = classes[sizeClass];
  const std::uint64_t size = Slot::sizeOf(sizeClass);
  const bool hasFresh = own.slotsUsed < kClassSpace / size;
  while (own.freeCount > (hasFresh ? std::min(kWaitingSlots, kWaitingSpace / size) : 0)) {
    const Slot slot(own.oldestFree);
    own.oldestFree = slot.record[kNextFree];
    --own.freeCount;
    slot.state().isQueued = false;
    if (slot.state().use == Use::Freed) return slot.range.start;
  }
  while (own.slotsUsed < kClassSpace / size) {
    const Slot slot(kMappingSpace.start + sizeClass * kClassSpace + own.slotsUsed++ * size);
    if (slot.state().use == Use::Fresh) return slot.range.start;
  }
  return 0;
}

void begin(const Slot& slot, Range range, Allocator allocator, TraceId trace, std::uint64_t object) {
  setUse(slot, Use::Live);
  slot.record[kObject] = object;
  slot.record[Lane::Identity] =
      std::bit_cast<std::uint64_t>(Origin{.allocator = allocator, .trace = static_cast<std::uint32_t>(trace)});
  slot.record.setBounds(range.start, range.end);
  slot.mapTo(slot.record);
}

/// Pointers that have the record already pass from now on.
void disown(const Slot& slot) {
  if (slot.state().use != Use::Fresh && slot.state().use != Use::Foreign) {
    slot.record.setBounds(0, ~Address{0});
    forEachChunkPart(slot.range, [](Range chunk) {
      if (!hasGranules(chunkOf(chunk.start))) mapChunk(chunk.start, 0, Record());
    });
  }
  setUse(slot, Use::Foreign);
}

/// Asks the kernel, which knows of every hole that has been made.
bool isEmpty(Range pages) {
  const long probe = systemCall(SYS_mmap, pages.start, pages.size(), PROT_NONE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
  if (probe > 0) systemCall(SYS_munmap, probe, pages.size());
  return std::cmp_equal(probe, pages.start);
}

void removeFrom(const Slot& slot, Range pages, TraceId trace) {
  if (slot.state().use != Use::Live) return;
  Range block{slot.record.start(), slot.record.end()};
  if (pages.within(block).empty()) return;
  const bool takesStart = pages.start <= block.start;
  const bool takesEnd = pages.end >= block.end;
  if ((takesStart && takesEnd) || isEmpty(slot.range)) {
    slot.record[kFormerEnd] = block.end;
    slot.state().freedBy = trace;
    setUse(slot, Use::Freed);
    storeRelaxed(slot.record[Lane::NotEnd], abi::kScopeEnded);
    slot.mapTo(slot.record);
    enqueue(slot);
    return;
  }
  slot.record.setBounds(takesStart ? pages.end : block.start, takesEnd ? pages.start : block.end);
}

}  // namespace

constinit Lock mappingsLock;

Address placeMapping(std::uint64_t size) {
  if (size == 0 || size > Slot::sizeOf(kClassCount - 1) - kChunkSize) return 0;
  const Held held;
  if (placedCount >= kMostPlacedMappings) return 0;
  const Address start = takeSlot(std::bit_width(size + kChunkSize - 1) - kSmallestShift);
  if (start != 0) setUse(Slot(start), Use::Taken);
  return start;
}

void beginMapping(Range range, Allocator allocator, TraceId trace, std::uint64_t object) {
  const Held held;
  if (Slot(range.start).state().use == Use::Taken) begin(Slot(range.start), range, allocator, trace, object);
}

void abandonPlace(Address start) {
  const Held held;
  const Slot slot(start);
  if (slot.state().use != Use::Taken) return;
  if (!isEmpty(slot.range)) {
    disown(slot);
    return;
  }
  setUse(slot, Use::Freed);
  enqueue(slot);
}

void addForeignMapping(Range range, TraceId trace) {
  if (range.within(kMappingSpace).empty()) return;
  const Held held;
  forEachSlot(range, [&](const Slot& slot) {
    const Use use = slot.state().use;
    if (use == Use::Live && slot.canHold(range)) {
      slot.record.setBounds(std::min(range.start, slot.record.start()), std::max(range.end, slot.record.end()));
    } else if (use == Use::Freed && slot.canHold(range)) {
      begin(slot, range, Allocator::Mapping, trace, 0);
    } else {
      disown(slot);
    }
  });
}

void removeMapping(Range pages, TraceId trace) {
  if (pages.within(kMappingSpace).empty()) return;
  const Held held;
  forEachSlot(pages, [&](const Slot& slot) { removeFrom(slot, pages, trace); });
}

std::optional<Block> mappingAt(Address address) {
  if (!kMappingSpace.contains(address) || currentThread == nullptr) return std::nullopt;
  const Slot slot(address);
  return slot.state().use == Use::Live ? std::optional(mappingBlock(slot.record)) : std::nullopt;
}

bool fitsSlot(Address start, std::uint64_t size) { return Slot(start).canHold({start, start + size}); }

void resizeMapping(Range range) {
  const Held held;
  const Slot slot(range.start);
  if (slot.state().use == Use::Live) slot.record.setBounds(slot.record.start(), range.end);
}

void noteMovedMapping(Address from, Address to) {
  const Held held;
  const Slot slot(from);
  if (slot.state().use != Use::Freed) return;
  if (kMappingSpace.contains(to)) Slot(to).record[kObject] = slot.record[kObject];
  slot.record[Lane::Successor] = to;
  slot.record[Lane::Identity] |= kMoved;
}

Block mappingBlock(Record record) {
  if (record.isBlank()) return {};
  const Range range{record.start(), record.end()};
  if (!range.empty()) return {.state = Block::State::Live, .range = range, .origin = Origin::of(record)};
  return {.state = Block::State::Freed,
          .range = {range.start, record[kFormerEnd]},
          .origin = Origin::of(record),
          .freedBy = Slot(range.start).state().freedBy};
}

bool mayReachFromMapping(const Block& mapping, Address address, std::uint64_t size) {
  const Slot slot(mapping.range.start);
  const Record other = recordAt(address);
  const bool isInSlot = slot.range.holds(address, size);
  if (isMapping(other) && !isInSlot) {
    return slot.record[kObject] != 0 && slot.record[kObject] == other[kObject] && other.admits(address, size);
  }
  const bool isInNoBlock = isInSlot ? mapping.state == Block::State::Freed || !mapping.readable().holds(address, size)
                                    : other.isBlank() && !slot.range.contains(address) && !isReserved(address);
  return isInNoBlock && size <= abi::kAddressMask && isMapped(address) && isMapped(address + size - 1);
}

}  // namespace belay::runtime
