#pragma once

#include <sys/mman.h>

#include "twin.h"

#define PAGE 4096L
#define READ_WRITE (PROT_READ | PROT_WRITE)
#define ANONYMOUS (MAP_PRIVATE | MAP_ANONYMOUS)

static inline char* map_at(void* place, size_t size, int access, int flags, int file) {
  void* start = mmap(place, size, access, flags, file, 0);
  REQUIRE(start != MAP_FAILED);
  return (char*)start;
}

static inline char* map(size_t size) { return map_at(NULL, size, READ_WRITE, ANONYMOUS, -1); }
