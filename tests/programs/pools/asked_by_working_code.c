// Allocators reach their headers, pieces grow in place, and callers ask how much they really have.
#include <malloc.h>
#include <string.h>

#include "../Inputs/arena.h"

struct buffer {
  char* bytes;
};

static inline size_t size_of(void* piece) { return ((size_t*)piece)[-1]; }

static inline void give_back(struct arena* arena, void* piece) {
  memset((size_t*)piece - 1, 0, size_of(piece) + sizeof(size_t));
  arena->used = (char*)piece - sizeof(size_t) - arena->base;
}

static void grow(struct arena* arena, struct buffer* buffer, size_t size) {
  give_back(arena, buffer->bytes);
  buffer->bytes = arena_bump(arena, size);
}

__attribute__((malloc, alloc_size(2))) static void* zeroed(struct arena* arena, size_t size) {
  size_t* piece = inlined(arena, size);
  return memset(piece, 0, piece[-1]);
}

__attribute__((malloc, alloc_size(1))) NOINLINE static void* rounded(size_t size) {
  return malloc((size + 63) & ~63UL);
}

int main(void) {
  struct arena arena = {malloc(4096), 0};
  char* first = inlined(&arena, 16);
  REQUIRE(size_of(first) == 16);
  give_back(&arena, first);

  struct buffer buffer = {inlined(&arena, 8)};
  grow(&arena, &buffer, 64);
  buffer.bytes[opaque(63)] = 1;

  char* earlier = NULL;
  for (int size = 1; size < 40; size++) {
    char* piece = zeroed(&arena, size);
    if (earlier != NULL) REQUIRE(earlier[size - 2] == 0);
    earlier = piece;
  }
  memset(arena.base, 0, 4096);
  free(arena.base);

  char* roomy = rounded(10);
  roomy[malloc_usable_size(hidden(roomy)) - 1] = 1;
  free(roomy);
}
