// An arena that only attributes describe. Each piece has its size before it.
#pragma once

#include "twin.h"

struct arena {
  char* base;
  size_t used;
};

static inline void* arena_bump(struct arena* arena, size_t size) {
  size_t* header = (size_t*)(arena->base + arena->used);
  *header = size;
  arena->used += sizeof *header + (size + 7) / 8 * 8;
  return header + 1;
}

__attribute__((malloc, alloc_size(2), always_inline)) static inline void* inlined(struct arena* arena, size_t size) {
  return arena_bump(arena, size);
}

__attribute__((malloc, alloc_size(2, 3), unused)) NOINLINE static void* called(struct arena* arena, size_t count,
                                                                               size_t size) {
  return arena_bump(arena, count * size);
}
