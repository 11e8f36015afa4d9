// Every allocation function gives the alignment that it promises.
#include <errno.h>
#include <malloc.h>
#include <string.h>

#include "../Inputs/twin.h"

static void require_aligned(void* block, size_t alignment, size_t size) {
  REQUIRE(block && (uintptr_t)hidden(block) % alignment == 0);
  memset(block, 1, size);
  free(block);
}

int main(void) {
  for (size_t size = 16; size < 100000; size += size / 5) require_aligned(malloc(size), 16, size);
  for (size_t alignment = 8; alignment <= 1 << 22; alignment *= 2) {
    void* block;
    REQUIRE(posix_memalign(&block, alignment, 3) == 0);
    require_aligned(memalign(alignment, alignment + 1), alignment, alignment + 1);
    require_aligned(aligned_alloc(alignment, alignment), alignment, alignment);
    require_aligned(realloc(block, 100), 16, 100);
  }
  require_aligned(valloc(10), 4096, 10);
  require_aligned(pvalloc(10), 4096, 4096);

  void* untouched = &untouched;
  REQUIRE(posix_memalign(&untouched, opaque(24), 8) == EINVAL && posix_memalign(&untouched, opaque(4), 8) == EINVAL);
  REQUIRE(untouched == &untouched);
}
