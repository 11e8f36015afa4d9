// Impossible requests fail with ENOMEM and leave the old block alone. Nothing else touches errno.
#include <errno.h>
#include <malloc.h>
#include <string.h>

#include "../Inputs/twin.h"

// The compiler assumes that allocation leaves errno alone, so it is read through a volatile.
#define ERRNO (*(volatile int*)&errno)
#define FAILS(call) (ERRNO = 0, hidden(call) == NULL && ERRNO == ENOMEM)

int main(void) {
  const size_t most = opaque(-1), half = (size_t)opaque(1) << 32;
  char* kept = strdup("kept");
  void* block;
  REQUIRE(FAILS(malloc(most)));
  REQUIRE(FAILS(malloc(most - 4096)));
  REQUIRE(FAILS(malloc(most / 4)));
  REQUIRE(FAILS(calloc(half, half)));
  REQUIRE(FAILS(calloc(most / 2 + 2, 2)));
  REQUIRE(FAILS(realloc(kept, most)));
  REQUIRE(FAILS(reallocarray(kept, half, half)));
  REQUIRE(FAILS(memalign(4096, most - 100)));
  REQUIRE(posix_memalign(&block, 64, most) == ENOMEM);
  REQUIRE(strcmp(kept, "kept") == 0);

  ERRNO = EDOM;
  free(kept);
  free(hidden(NULL));
  for (int i = 0; i < 100; i++) free(hidden(malloc(4 << 20)));
  REQUIRE(ERRNO == EDOM);
}
