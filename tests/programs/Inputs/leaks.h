// For programs that lose blocks, and for those that only seem to.
#pragma once

#include <belay/belay.h>
#include <string.h>
#include <time.h>

#include "twin.h"

/// A release that only the mended twin has.
#define MEND(...) PICK((void)0, (void)(__VA_ARGS__))

/// Under `// runs: apart`, a release that is left out when its line is the chosen one.
#define FORGET(...) (FAULT && CHOSEN ? (void)0 : (void)(__VA_ARGS__))

/// Scans now, and requires that many newly lost blocks; none in the mended twin.
#define REQUIRE_LOST(blocks) REQUIRE(belay_check_leaks() == PICK(blocks, 0))

/// Scans now, and requires that nothing is newly lost.
#define SCAN() REQUIRE(belay_check_leaks() == 0)

/// Leaves time for a scan that the program did not ask for.
static inline void idle(void) {
  const struct timespec time = {0, 300 * 1000 * 1000};
  REQUIRE(nanosleep(&time, NULL) == 0);
}

/// A block that `finish` recognises.
static inline char* fresh(void) { return strcpy((char*)malloc(32), "still here"); }

/// Frees a block from `fresh`, which must be intact.
static inline void finish(void* block) {
  REQUIRE(strcmp((char*)block, "still here") == 0);
  free(block);
}
