// Mapped memory of every kind holds blocks, during the run and at exit, and a scan survives what it cannot read.
#define _GNU_SOURCE
#include <sys/mman.h>
#include <unistd.h>

#include "../Inputs/leaks.h"

enum { PAGE = 4096, SLOTS = PAGE / sizeof(char*) };

static char** map(size_t size, int flags, int file) {
  char** memory = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, file, 0);
  REQUIRE(memory != MAP_FAILED);
  return memory;
}

static int file_of(size_t size) {
  const int file = memfd_create("holder", 0);
  REQUIRE(ftruncate(file, size) == 0);
  return file;
}

static char **holders[8], **sparse;

int main(void) {
  holders[0] = map(PAGE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  holders[1] = map(PAGE, MAP_SHARED | MAP_ANONYMOUS, -1);
  holders[2] = map(PAGE, MAP_PRIVATE, file_of(PAGE));
  holders[3] = map(PAGE, MAP_SHARED, file_of(PAGE));
  holders[4] = map(4 * PAGE, MAP_SHARED, file_of(PAGE));  // reading past the file's end raises SIGBUS
  holders[5] = map(PAGE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  holders[6] = map(3 * PAGE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  REQUIRE(munmap(holders[6], 2 * PAGE) == 0);
  holders[6] += 2 * SLOTS;
  holders[7] = (char**)(((uintptr_t)sbrk(2 * PAGE) + PAGE - 1) & -PAGE);
  for (int i = 0; i < 8; i++) holders[i][0] = fresh(), holders[i][SLOTS - 1] = fresh();
  holders[5] = mremap(holders[5], PAGE, 1000 * PAGE, MREMAP_MAYMOVE);
  REQUIRE(holders[5] != MAP_FAILED);

  // Reading all of a large reservation would take minutes.
  sparse = map(64ul << 30, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
  sparse[5ul << 30] = fresh();

  SCAN();
  idle();
  for (int i = 0; i < 8; i++) finish(holders[i][0]);
  finish(sparse[5ul << 30]);
}
