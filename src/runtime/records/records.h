// The chunk table and the records that it leads to; see abi/layout.h. Reads are safe from any thread.
#pragma once

#include "abi/layout.h"
#include "runtime/platform/lock.h"
#include "runtime/platform/memory.h"

namespace belay::runtime {

using abi::kChunkSize;
using abi::kGranuleSize;
using abi::Lane;
using abi::Provenance;

/// Bits of `abi::Chunk::runtimeFlags`.
enum ChunkState : std::uint8_t {
  kHoldsNotes = 1,
  kHoldsDropped = 4,  ///< See dropped.h.
  kGuarded = 2,       ///< The program has made a page in it unreadable.
  kHoldsParts = 8,    ///< See parts.h. A block's first chunk has these two if any of its chunks does.
  kHoldsPoison = 16,
};

/// The low bits of a block's `Identity` word. A new block starts with none.
enum IdentityFlag : std::uint8_t {
  kHasStrays = 1,      ///< Its `StrayLow` and `StrayHigh` words are set.
  kStraysInDoubt = 2,  ///< Plain code may have overwritten one of its noted strays with an equal, ordinary pointer.
  kMoved = 4,          ///< Its `Successor` word is set.
};
inline constexpr std::uint64_t kIdentityFlags = 7;

inline constexpr std::uint32_t kGranuleScale = std::uint64_t{1} << (32 - abi::kGranuleShift);

/// Records come in zones of sixteen lanes, the last of which is the next zone's `Stamp`; all records of a zone have one
/// use.
inline constexpr std::uint64_t kZoneSize = 16 * abi::kLaneSize;
inline constexpr std::uint64_t kRecordsPerZone = abi::kLaneSize / sizeof(std::uint64_t);
enum class ZoneUse : std::uint8_t { Special, Heap, Granules, Pieces, Mappings };

class Record {
 public:
  constexpr Record() = default;
  constexpr explicit Record(std::uint64_t number) : number_(number) {}

  static constexpr Record firstOfZone(Address zone) { return Record((zone - abi::kRecordBase) / 8); }

  /// The real record behind a provenance, which may be a proxy.
  static Record of(Provenance provenance) {
    const Record record(static_cast<std::uint64_t>(provenance) & ~abi::kStray);
    const Address word = addressOf(&record[Lane::NotEnd]);
    if (!kRecordSpace.contains(word)) return {};
    return Record(record.number_ - roundDown(word % kZoneSize, abi::kLaneSize) / 8);
  }

  std::uint64_t& operator[](Lane lane) const {
    return *at<std::uint64_t>(abi::kRecordBase + 8 * number_ + abi::offsetOf(lane));
  }

  [[nodiscard]] Address start() const { return loadRelaxed((*this)[Lane::Start]); }
  [[nodiscard]] Address end() const { return ~loadRelaxed((*this)[Lane::NotEnd]); }
  [[nodiscard]] bool isBlank() const { return loadRelaxed((*this)[Lane::NotEnd]) << 1 == 0; }

  /// The test that checked code makes inline.
  [[nodiscard]] bool admits(Address address, std::uint64_t size) const {
    const Address limit = end();
    return address >= start() && address <= limit && size <= limit - address;
  }

  void setBounds(Address start, Address end) const {
    storeRelaxed((*this)[Lane::Start], start);
    storeRelaxed((*this)[Lane::NotEnd], ~end);
  }

  [[nodiscard]] ZoneUse use() const;
  [[nodiscard]] constexpr std::uint64_t number() const { return number_; }
  [[nodiscard]] constexpr Provenance provenance() const { return Provenance{number_}; }

  constexpr Record operator+(std::uint64_t count) const { return Record(number_ + count); }
  constexpr bool operator==(const Record&) const = default;

 private:
  std::uint64_t number_ = 0;
};

// The first zone is unused. The second is special: these records, then the tombstones of dead locals, then a sink for
// unwanted writes.
inline constexpr Record kNullRecord = Record::firstOfZone(kRecordSpace.start + kZoneSize);
static_assert(kNullRecord.number() == abi::kNullRecordNumber);
inline constexpr Record kUnallocatedRecord = kNullRecord + 1;
inline constexpr Record kFirstTombstone = kNullRecord + 2;
inline constexpr std::uint64_t kTombstoneCount = std::uint64_t{1} << 18;
inline constexpr Record kSinkRecords = kFirstTombstone + kTombstoneCount;

inline constexpr Record kPieceRecords = Record::firstOfZone(kRecordSpace.start + 2 * kZoneSize);
inline constexpr Record kMappingRecords = Record::firstOfZone(kRecordSpace.start + 3 * kZoneSize);

constexpr bool isPiece(Record record) {
  return (record.number() & ~abi::kStray) - kPieceRecords.number() < kRecordsPerZone;
}

constexpr bool isMapping(Record record) { return record.number() - kMappingRecords.number() < kRecordsPerZone; }

/// Whether the runtime may read the record's block. A mapping may be protected, or longer than its file.
inline bool isReadableBlock(Record record) { return !record.isBlank() && !isMapping(record); }

inline abi::Chunk& chunkOf(Address address) {
  return at<abi::Chunk>(abi::kChunkTable)[(address & abi::kAddressMask) >> abi::kChunkShift];
}

inline Record recordIn(const abi::Chunk& chunk, Address address) {
  const std::uint64_t scaled = address % kChunkSize * loadRelaxed(*at<const std::uint64_t>(addressOf(&chunk)));
  return Record(loadRelaxed(chunk.firstRecord) + (scaled >> abi::kScaledShift));
}

/// The record of the slot that the address is in.
inline Record recordAt(Address address) { return recordIn(chunkOf(address), address); }

inline void setFlags(std::uint8_t& flags, std::uint8_t bits) {
  if ((loadRelaxed(flags) & bits) != bits) __atomic_fetch_or(&flags, bits, __ATOMIC_RELAXED);
}

inline void clearFlags(std::uint8_t& flags, std::uint8_t bits) {
  if ((loadRelaxed(flags) & bits) != 0) __atomic_fetch_and(&flags, static_cast<std::uint8_t>(~bits), __ATOMIC_RELAXED);
}

/// Calls `visit` with each part of the range that lies in one chunk.
template <typename Visit>
void forEachChunkPart(Range range, Visit visit) {
  while (!range.empty()) {
    const Address end = std::min(range.end, roundDown(range.start, kChunkSize) + kChunkSize);
    visit(Range{range.start, end});
    range.start = end;
  }
}

/// Reserves the address space, once. The first call comes before there is a second thread, or thread-local storage.
void mapTables();

/// Returns the first record of a fresh zone. Signal-safe.
Record takeZone(ZoneUse use);

/// Divides the address's chunk into slots.
void mapChunk(Address address, std::uint32_t slotScale, Record first);

/// Gives the address's chunk a record for each granule, if it has not yet. Signal-safe.
void mapGranules(Address address);

inline bool hasGranules(const abi::Chunk& chunk) {
  return chunk.slotScale == kGranuleScale && Record(loadRelaxed(chunk.firstRecord)).use() == ZoneUse::Granules;
}

/// Granule records are consecutive within each window of this many bytes.
inline constexpr std::uint64_t kWindowSize = kRecordsPerZone * kGranuleSize;

/// The room that a local or global takes.
inline Range granulesOf(Range block) { return {block.start, block.start + abi::paddedSize(block.size())}; }

/// Sets the bounds in the granule records of a range that lies in one window.
void paintGranules(Range granules, Address start, Address end);

/// Makes blank whichever granule records lie wholly inside the range.
void clearGranules(Range range);

}  // namespace belay::runtime
