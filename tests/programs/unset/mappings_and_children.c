// Mapped memory is set, shared memory is always set, and a child inherits what its parent had set.
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../Inputs/unset.h"

enum { SIZE = 1 << 16 };

static unsigned char* map(void* at, int flags) {
  return mmap(at, SIZE, PROT_READ | PROT_WRITE, flags | MAP_ANONYMOUS, -1, 0);
}

int main(void) {
  unsigned char *shared = map(NULL, MAP_SHARED), *private = map(NULL, MAP_PRIVATE), *unset = malloc(SIZE);
  test_each(private, SIZE);
  memcpy(private, unset, SIZE);
  munmap(private, SIZE);
  test_each(map(private, MAP_PRIVATE | MAP_FIXED), SIZE);

  unsigned char* inherited = malloc(512);
  for (int i = 0; i < 256; i++) inherited[i] = i;
  memcpy(shared, unset, SIZE);
  const pid_t child = fork();
  if (child == 0) {
    test_each(inherited, 256);
    for (int i = 0; i < SIZE; i++) shared[i] = i / 256;
    _exit(0);
  }
  int status;
  REQUIRE(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0);
  test_each(shared, SIZE);
  free(unset), free(inherited), munmap(shared, SIZE), munmap(private, SIZE);
}
