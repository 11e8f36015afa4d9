// A mapping has the length that was asked for.
#define _GNU_SOURCE
#include <string.h>
#include <sys/shm.h>

#include "../Inputs/mapped.h"

NOINLINE static void poke(char* bytes, long index) { bytes[index] = 1; }  // expect: out-of-bounds

int main(void) {
  char* small = map(600);
  char* other = map(3 * PAGE);
  small[opaque(599 + FAULT)] = 1;          // expect: out-of-bounds
  small[PICK(gap(small, other), 0)] = 1;   // expect: out-of-bounds
  other[opaque(-FAULT)] = 1;               // expect: out-of-bounds
  memset(small, 0, opaque(600 + FAULT));   // expect: out-of-bounds
  use(other[PICK(gap(other, small), 0)]);  // expect: out-of-bounds
  poke(other, PICK(1L << 30, 0));

  char* wide = mmap64(NULL, 100, READ_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  wide[opaque(99 + FAULT)] = 1;  // expect: out-of-bounds

  other = mremap(other, 3 * PAGE, 5 * PAGE + 1, MREMAP_MAYMOVE);
  other[opaque(5 * PAGE + FAULT)] = 1;  // expect: out-of-bounds
  other = mremap(other, 5 * PAGE + 1, 1 << 22, MREMAP_MAYMOVE);
  other[opaque((1 << 22) - 1 + FAULT)] = 1;  // expect: out-of-bounds
  other = mremap(other, 1 << 22, 10, 0);
  other[opaque(9 + FAULT)] = 1;  // expect: out-of-bounds

  const int segment = shmget(IPC_PRIVATE, 1000, 0600);
  char* shared = shmat(segment, NULL, 0);
  REQUIRE(shmctl(segment, IPC_RMID, NULL) == 0);
  shared[opaque(999 + FAULT)] = 1;  // expect: out-of-bounds
}
