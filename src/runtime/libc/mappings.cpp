// Changes to the program's mappings.
#include <sys/mman.h>
#include <sys/syscall.h>

#include <cerrno>

#include "runtime/blocks/locals.h"
#include "runtime/platform/linkage.h"
#include "runtime/records/shadow.h"
#include "runtime/threads/callers.h"
#include "runtime/threads/thread.h"
#include "runtime/unset/holder.h"

using namespace belay::runtime;

namespace {

/// Empty where the call is bound to fail, or is about reserved space rather than memory.
Range pagesOf(void* start, std::size_t size) {
  if (currentThread == nullptr || addressOf(start) % kPageSize != 0 || size >= 64 * GiB) return {};
  return {addressOf(start), addressOf(start) + roundUp(size, kPageSize)};
}

}  // namespace

BELAY_EXPORT int unmap(void* start, std::size_t size) BELAY_WRAPPER(munmap);
int unmap(void* start, std::size_t size) {
  const Range pages = pagesOf(start, size);
  releaseStack(pages);  // it may have been a fiber's
  if (anyCodeTracksUnset && !pages.empty()) zeroSparse(shadowOf(pages));
  forgetMappings();
  return withErrno(systemCall(SYS_munmap, start, size));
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
