#include "runtime/records/records.h"

#include <sys/mman.h>

#include <utility>

#include "runtime/platform/text.h"
#include "runtime/records/shadow.h"

namespace belay::runtime {
namespace {

constexpr std::uint64_t kZoneCount = kRecordSpace.size() / kZoneSize;

ZoneUse zoneUses[kZoneCount];
std::atomic<std::uint64_t> zonesTaken{4};
std::uint64_t* windowRecords;  // the first record of each window that has been given a zone

/// Most 32-bit numbers are addresses inside the chunk table, where they would not fault. So its own chunks are made
/// unallocated, by mapping one small file of such entries over and over.
void disownChunkTable() {
  constexpr std::uint64_t kPatternSize = 128 * KiB;
  const long file = systemCall(SYS_memfd_create, "belay", MFD_CLOEXEC);
  if (file < 0) return;
  abi::Chunk page[kPageSize / sizeof(abi::Chunk)];
  std::ranges::fill(page, abi::Chunk{.firstRecord = kUnallocatedRecord.number()});
  std::uint64_t written = 0;
  while (written < kPatternSize && writeAll(file, {at<char>(addressOf(page)), kPageSize})) written += kPageSize;
  const Address first = roundUp(addressOf(&chunkOf(abi::kChunkTable)), kPageSize);
  const Address last = addressOf(&chunkOf(abi::kChunkTable + abi::kChunkCount * sizeof(abi::Chunk)));
  for (Address entries = first; entries < last && written == kPatternSize; entries += kPatternSize) {
    systemCall(SYS_mmap, entries, roundDown(std::min(kPatternSize, last - entries), kPageSize), PROT_READ | PROT_WRITE,
               MAP_PRIVATE | MAP_FIXED, file, 0);
  }
  systemCall(SYS_close, file);
}

Record granuleRecord(Address address) {
  std::uint64_t& window = windowRecords[(address & abi::kAddressMask) / kWindowSize];
  std::uint64_t first = loadRelaxed(window);
  if (first == 0) {
    const std::uint64_t fresh = takeZone(ZoneUse::Granules).number();
    if (__atomic_compare_exchange_n(&window, &first, fresh, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) first = fresh;
  }
  return Record(first + address % kWindowSize / kGranuleSize);
}

}  // namespace

ZoneUse Record::use() const {
  const Address word = addressOf(&(*this)[Lane::NotEnd]);
  return kRecordSpace.contains(word) ? zoneUses[(word - kRecordSpace.start) / kZoneSize] : ZoneUse::Special;
}

void mapTables() {
  static bool isDone;
  if (std::exchange(isDone, true)) return;
  reserveAddressSpace();
  windowRecords = allocateInternal<std::uint64_t>((abi::kAddressMask + 1) / kWindowSize);
  zoneUses[2] = ZoneUse::Pieces;
  zoneUses[3] = ZoneUse::Mappings;
  kNullRecord.setBounds(0, 0);
  kUnallocatedRecord.setBounds(0, 0);
  mapChunk(0, 0, kNullRecord);
  // An unset pointer comes to the runtime when it is looked up, and again when it is used.
  chunkOf(kPatternWord).flags = abi::kContested;
  Record().setBounds(0, INT64_MAX);
  disownChunkTable();
}

Record takeZone(ZoneUse use) {
  const std::uint64_t zone = zonesTaken.fetch_add(1);
  if (zone >= kZoneCount) die("out of room for block records");
  zoneUses[zone] = use;
  return Record::firstOfZone(kRecordSpace.start + zone * kZoneSize);
}

void mapChunk(Address address, std::uint32_t slotScale, Record first) {
  abi::Chunk& chunk = chunkOf(address);
  clearFlags(chunk.flags, abi::kStack | abi::kFramesFit);
  chunk.slotScale = slotScale;
  __atomic_store_n(&chunk.firstRecord, first.number(), __ATOMIC_RELEASE);
}

void mapGranules(Address address) {
  const Record first = granuleRecord(roundDown(address, kChunkSize));
  if (loadRelaxed(chunkOf(address).firstRecord) == first.number() && hasGranules(chunkOf(address))) return;
  abi::Chunk& chunk = chunkOf(address);
  chunk.slotScale = kGranuleScale;
  __atomic_store_n(&chunk.firstRecord, first.number(), __ATOMIC_RELEASE);
}

void paintGranules(Range granules, Address start, Address end) {
  const Record first = recordAt(granules.start);
  const std::uint64_t count = granules.size() / kGranuleSize;
  std::fill_n(&first[Lane::Start], count, start);
  std::fill_n(&first[Lane::NotEnd], count, ~end);
}

void clearGranules(Range range) {
  forEachChunkPart({roundUp(range.start, kGranuleSize), roundDown(range.end, kGranuleSize)}, [](Range part) {
    if (hasGranules(chunkOf(part.start))) paintGranules(part, 0, ~Address{0});
  });
}

}  // namespace belay::runtime
