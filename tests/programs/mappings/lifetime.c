// A mapping ends with its last page, and is not the heap's to free.
#define _GNU_SOURCE
#include <sys/shm.h>

#include "../Inputs/mapped.h"

int main(void) {
  char* gone = map(100);
  if (FAULT) munmap(gone, 100);
  for (int round = 0; round < 500; round++) map(100);
  gone[0] = 1;  // expect: use-after-free

  char* holed = map(3 * PAGE);
  munmap(holed + PAGE, PAGE);
  munmap(holed, PAGE);
  if (FAULT) munmap(holed + 2 * PAGE, PAGE);
  holed[2 * PAGE] = 1;  // expect: use-after-free

  char* before = map(PAGE);
  char* after = mremap(before, PAGE, 1 << 24, MREMAP_MAYMOVE);
  PICK(before, after)[0] = 1;  // expect: use-after-free

  const int segment = shmget(IPC_PRIVATE, 3 * PAGE, 0600);
  char* shared = shmat(segment, NULL, 0);
  REQUIRE(shmctl(segment, IPC_RMID, NULL) == 0);
  if (FAULT) REQUIRE(shmdt(shared) == 0);
  shared[2 * PAGE] = 1;  // expect: use-after-free

  free(hidden(PICK(after, NULL)));  // expect: invalid-free
}
