#include "runtime/platform/memory.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <utility>

#include "runtime/platform/text.h"

namespace belay::runtime {
namespace {

constexpr int kSparse = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

constexpr std::array kReserved{
    // The lanes of record 0 that checked code uses; the last runs into the chunk table.
    Range{abi::kRecordBase - abi::kLaneSize, abi::kRecordBase - abi::kLaneSize + kPageSize},
    Range{abi::kRecordBase, abi::kRecordBase + 32 * KiB},
    Range{abi::kRecordBase + abi::kLaneSize, abi::kChunkTable + abi::kChunkCount * sizeof(abi::Chunk)},
    Range{kShadowSpace.start, kOriginSpace.end},
    Range{kNoteMapSpace.start, kInternalSpace.end},
};

std::atomic<Address> nextInternal{kInternalSpace.start};

[[noreturn]] void explainRefusal(Range range, long error) {
  if (error != -ENOMEM) {
    die("the addresses from ", Hex{range.start}, " to ", Hex{range.end}, " are not free for checking");
  }
  std::uint64_t needed = 0;
  for (const Range& reserved : kReserved) needed += reserved.size();
  rlimit limit{};
  const char* obstacle = "strict overcommit (vm.overcommit_memory=2)";
  if (systemCall(SYS_getrlimit, RLIMIT_DATA, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) obstacle = "ulimit -d";
  if (systemCall(SYS_getrlimit, RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) obstacle = "ulimit -v";
  die("checking needs ", needed / TiB + 1, " TiB of address space (not of memory), which ", obstacle, " forbids");
}

/// Keeps sparse tables out of core dumps, and off huge pages where the system would use them unasked.
void markSparse(Range range) {
  systemCall(SYS_madvise, range.start, range.size(), MADV_DONTDUMP);
  systemCall(SYS_madvise, range.start, range.size(), MADV_NOHUGEPAGE);
}

}  // namespace

void reserveAddressSpace() {
  for (const Range& range : kReserved) {
    const long result =
        systemCall(SYS_mmap, range.start, range.size(), PROT_READ | PROT_WRITE, kSparse | MAP_FIXED_NOREPLACE, -1, 0);
    if (std::cmp_not_equal(result, range.start)) explainRefusal(range, result);
    if (range.size() > MiB) markSparse(range);
  }
}

bool isReserved(Address address) {
  return std::ranges::any_of(kReserved, [address](const Range& range) { return range.contains(address); });
}

Address allocateInternal(std::uint64_t size) {
  const Address start = nextInternal.fetch_add(roundUp(size, 64));
  if (!kInternalSpace.holds(start, size)) die("out of room for the checker's own tables");
  return start;
}

void resetPages(Range pages) {
  systemCall(SYS_mmap, pages.start, pages.size(), PROT_READ | PROT_WRITE, kSparse | MAP_FIXED, -1, 0);
  markSparse(pages);
}

void preferHugePages(Range pages) { systemCall(SYS_madvise, pages.start, pages.size(), MADV_HUGEPAGE); }

void zeroSparse(Range bytes) {
  if (bytes.size() < 64 * KiB) {
    std::memset(at<void>(bytes.start), 0, bytes.size());
    return;
  }
  const Range pages{roundUp(bytes.start, kPageSize), roundDown(bytes.end, kPageSize)};
  std::memset(at<void>(bytes.start), 0, pages.start - bytes.start);
  std::memset(at<void>(pages.end), 0, bytes.end - pages.end);
  if (systemCall(SYS_madvise, pages.start, pages.size(), MADV_DONTNEED) != 0) {  // the pages are locked
    std::memset(at<void>(pages.start), 0, pages.size());
  }
}

bool isMapped(Address address) {
  unsigned char resident = 0;
  return systemCall(SYS_mincore, roundDown(address, kPageSize), 1, &resident) != -ENOMEM;
}

}  // namespace belay::runtime
