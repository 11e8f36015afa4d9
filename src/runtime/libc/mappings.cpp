// Changes to the program's mappings.
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <cerrno>
#include <cstdarg>
#include <utility>

#include "runtime/blocks/locals.h"
#include "runtime/blocks/mappings.h"
#include "runtime/blocks/storage.h"
#include "runtime/platform/linkage.h"
#include "runtime/records/shadow.h"
#include "runtime/threads/callers.h"
#include "runtime/threads/traces.h"
#include "runtime/unset/holder.h"

using namespace belay::runtime;

namespace {

/// With these, the place or the length is not for the runtime to choose.
constexpr int kOwnPlace = MAP_FIXED | MAP_FIXED_NOREPLACE | MAP_32BIT | MAP_GROWSDOWN | MAP_HUGETLB;

Range wholePages(Address start, std::uint64_t size) { return {start, start + roundUp(size, kPageSize)}; }

/// Empty where the call is bound to fail, or is about reserved space rather than memory.
Range pagesOf(void* start, std::size_t size) {
  if (currentThread == nullptr || addressOf(start) % kPageSize != 0 || size >= 64 * GiB) return {};
  return wholePages(addressOf(start), size);
}

void* asPointer(long result) { return withErrno(result) < 0 ? MAP_FAILED : at<void>(result); }

/// Only slots keep a history.
TraceId traceFor(Range range, CallPoint caller) {
  return range.within(kMappingSpace).empty() ? TraceId::None : captureTrace(self(), caller);
}

void forgetContents(Range pages) {
  releaseStack(pages);  // it may have been a fiber's
  forgetParts(pages);
  forgetMappings();
  if (!anyCodeTracksUnset || pages.empty()) return;
  // A slot stays empty for long, so even a small shadow is given back.
  const Range shadow = shadowOf(pages);
  if (!kMappingSpace.contains(pages.start) ||
      systemCall(SYS_madvise, shadow.start, shadow.size(), MADV_DONTNEED) != 0) {
    zeroSparse(shadow);
  }
}

std::uint64_t objectBehind(int file) {
  struct stat facts{};
  return systemCall(SYS_fstat, file, &facts) == 0 ? hashFinish(hashStep(facts.st_dev, facts.st_ino)) : 0;
}

/// Tries `call` with the address of a slot. Returns that, or 0.
template <typename Call>
Address inSlot(std::uint64_t size, Allocator allocator, std::uint64_t object, CallPoint caller, Call call) {
  const Address start = currentThread != nullptr ? placeMapping(size) : 0;
  if (start == 0) return 0;
  if (std::cmp_not_equal(call(start), start)) {
    abandonPlace(start);
    return 0;
  }
  beginMapping({start, start + size}, allocator, captureTrace(self(), caller), object);
  return start;
}

long noteForeign(long result, std::uint64_t size, CallPoint caller) {
  const Range pages = result > 0 ? wholePages(result, size) : Range{};
  addForeignMapping(pages, traceFor(pages, caller));
  return result;
}

void* map(void* hint, std::size_t size, int access, int flags, int file, off_t offset, CallPoint caller) {
  const auto call = [&](Address start, int more) {
    return systemCall(SYS_mmap, start, size, access, flags | more, file, offset);
  };
  if (hint == nullptr && (flags & kOwnPlace) == 0) {
    const auto place = [&](Address start) { return call(start, MAP_FIXED_NOREPLACE); };
    const std::uint64_t object = (flags & MAP_ANONYMOUS) == 0 ? objectBehind(file) : 0;
    if (const Address start = inSlot(size, Allocator::Mapping, object, caller, place)) return at<void>(start);
  }
  const long result = call(addressOf(hint), 0);
  if (result > 0 && (flags & MAP_FIXED) != 0) {
    forgetParts(pagesOf(hint, size));
    forgetMappings();
  }
  return asPointer(noteForeign(result, size, caller));
}

/// Moves the mapping to a slot, over a reservation that shows the slot to be empty.
Address moveToSlot(Address from, std::size_t oldSize, std::size_t size, CallPoint caller) {
  return inSlot(size, Allocator::Mapping, 0, caller, [&](Address start) {
    const long room =
        systemCall(SYS_mmap, start, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    if (room < 0) return room;
    const long result = systemCall(SYS_mremap, from, oldSize, size, MREMAP_MAYMOVE | MREMAP_FIXED, start);
    if (result < 0) systemCall(SYS_munmap, start, size);
    return result;
  });
}

/// Changes the size of a slot's block, or of its last part, as if other mappings followed the slot.
long resizeInSlot(Range old, std::size_t size, bool mayMove, CallPoint caller) {
  if (fitsSlot(old.start, size)) {
    const long result = systemCall(SYS_mremap, old.start, old.size(), size, 0);
    if (result > 0) resizeMapping({old.start, old.start + size});
    if (result > 0 || !mayMove) return result;
  }
  if (const Address start = mayMove ? moveToSlot(old.start, old.size(), size, caller) : 0) {
    return static_cast<long>(start);
  }
  return noteForeign(systemCall(SYS_mremap, old.start, old.size(), size, mayMove ? MREMAP_MAYMOVE : 0), size, caller);
}

/// Settles what `mremap` has left behind.
void leaveOldPages(Range old, Range fresh, bool staysMapped, CallPoint caller) {
  const bool hasMoved = fresh.start != old.start;
  const Range gone = hasMoved ? old : old.within({fresh.end, old.end});
  if (gone.empty()) return;
  const Range memory = pagesOf(at<void>(gone.start), gone.size());
  if (hasMoved && !memory.empty()) copyNotes(fresh.start, old.start, std::min(old.size(), fresh.size()));
  forgetContents(memory);
  if (staysMapped) return;
  removeMapping(gone, traceFor(gone, caller));
  if (hasMoved && kMappingSpace.contains(old.start)) noteMovedMapping(old.start, fresh.start);
}

}  // namespace

BELAY_EXPORT void* mapPages(void* hint, std::size_t size, int access, int flags, int file, off_t offset)
    BELAY_WRAPPER(mmap);
void* mapPages(void* hint, std::size_t size, int access, int flags, int file, off_t offset) {
  return map(hint, size, access, flags, file, offset, BELAY_CALLER());
}

BELAY_EXPORT void* mapPages64(void* hint, std::size_t size, int access, int flags, int file, off_t offset)
    BELAY_WRAPPER(mmap64);
void* mapPages64(void* hint, std::size_t size, int access, int flags, int file, off_t offset) {
  return map(hint, size, access, flags, file, offset, BELAY_CALLER());
}

BELAY_EXPORT void* remap(void* start, std::size_t oldSize, std::size_t size, int flags, ...) BELAY_WRAPPER(mremap);
// NOLINTNEXTLINE(modernize-avoid-variadic-functions)
void* remap(void* start, std::size_t oldSize, std::size_t size, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  void* target = (flags & (MREMAP_FIXED | MREMAP_DONTUNMAP)) != 0 ? va_arg(rest, void*) : nullptr;
  va_end(rest);
  const Range old = wholePages(addressOf(start), oldSize);
  const std::optional<Block> block = mappingAt(old.start);
  const bool movesEnd =
      block && (flags & ~MREMAP_MAYMOVE) == 0 && !old.empty() && roundUp(block->range.end, kPageSize) == old.end;
  const long result =
      movesEnd ? resizeInSlot(old, size, flags != 0, BELAY_CALLER())
               : noteForeign(systemCall(SYS_mremap, start, oldSize, size, flags, target), size, BELAY_CALLER());
  if (result > 0) leaveOldPages(old, wholePages(result, size), (flags & MREMAP_DONTUNMAP) != 0, BELAY_CALLER());
  return asPointer(result);
}

BELAY_EXPORT int unmap(void* start, std::size_t size) BELAY_WRAPPER(munmap);
int unmap(void* start, std::size_t size) {
  const Range pages = wholePages(addressOf(start), size);
  const TraceId trace = traceFor(pages, BELAY_CALLER());
  forgetContents(pagesOf(start, size));
  const long result = systemCall(SYS_munmap, start, size);
  if (result == 0) removeMapping(pages, trace);
  return withErrno(result);
}

BELAY_EXPORT void* attach(int segment, const void* place, int flags) BELAY_WRAPPER(shmat);
void* attach(int segment, const void* place, int flags) {
  shmid_ds facts{};
  systemCall(SYS_shmctl, segment, IPC_STAT, &facts);
  const auto call = [&](Address start) { return systemCall(SYS_shmat, segment, start, flags); };
  if (place == nullptr && (flags & SHM_REMAP) == 0) {
    const Address start = inSlot(facts.shm_segsz, Allocator::Segment, segment + 1UL, BELAY_CALLER(), call);
    if (start != 0) return at<void>(start);
  }
  return asPointer(noteForeign(call(addressOf(place)), facts.shm_segsz, BELAY_CALLER()));
}

BELAY_EXPORT int detach(const void* start) BELAY_WRAPPER(shmdt);
int detach(const void* start) {
  const std::optional<Block> block = mappingAt(addressOf(start));
  const long result = systemCall(SYS_shmdt, start);
  if (result != 0) return withErrno(result);
  forgetMappings();
  if (!block) return 0;
  // A segment that was attached inside another mapping is known to have a page, and no more.
  const bool isWhole = block->origin.allocator == Allocator::Segment && block->range.start == addressOf(start) &&
                       !isMapped(block->range.end - 1);
  const Range pages = wholePages(addressOf(start), isWhole ? block->range.size() : 1);
  forgetContents(pages);
  removeMapping(pages, traceFor(pages, BELAY_CALLER()));
  return 0;
}

BELAY_EXPORT int protect(void* start, std::size_t size, int access) BELAY_WRAPPER(mprotect);
int protect(void* start, std::size_t size, int access) {
  const Range pages = pagesOf(start, size);
  if ((access & (PROT_READ | PROT_WRITE)) == 0) {
    forEachChunkPart(pages, [](Range part) { setFlags(chunkOf(part.start).runtimeFlags, kGuarded); });
    forgetMappings();
  }
  return withErrno(systemCall(SYS_mprotect, start, size, access));
}
