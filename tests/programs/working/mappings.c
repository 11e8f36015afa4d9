// Mapped memory: the zero tail of a file's last page, shared pages, moved pages and the break.
#define _GNU_SOURCE
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../Inputs/twin.h"

int main(void) {
  const int file = memfd_create("text", 0);
  REQUIRE(write(file, "text", 4) == 4);
  char* text = mmap(NULL, 4, PROT_READ, MAP_SHARED, file, 0);
  REQUIRE(strlen(text) == 4 && text[opaque(4095)] == 0);
  munmap(text, 4);
  close(file);

  char* pages = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char local = 7;
  *(char**)pages = &local;
  pages = mremap(pages, 4096, 1 << 20, MREMAP_MAYMOVE);
  REQUIRE(**(char**)pages == 7 && pages[(1 << 20) - 1] == 0);
  munmap(pages, 1 << 20);

  char* grown = sbrk(4096);
  REQUIRE(grown != (void*)-1);
  grown[4095] = 1;
}
