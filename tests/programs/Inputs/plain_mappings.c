#include <stddef.h>
#include <sys/mman.h>

char* plain_map(size_t size, char** end) {
  char* start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  *end = start + size;
  return start;
}
