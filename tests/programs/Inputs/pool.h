// A pool with a header before each piece, and a free list through the pieces.
#pragma once

#include <belay/belay.h>

#include "twin.h"

struct pool {
  char* base;
  size_t size, used;
  void* free_list;
};

static inline void* pop(void** list) {
  void* first = *list;
  *list = *(void**)first;
  return first;
}

static inline void* pool_take(struct pool* pool, size_t size) {
  size_t* piece = (size_t*)pool->free_list;
  if (piece != NULL && piece[-1] >= size) {
    pop(&pool->free_list);
  } else {
    piece = (size_t*)(pool->base + pool->used) + 1;
    piece[-1] = size;
    pool->used += sizeof(size_t) + (size + 7) / 8 * 8;
    REQUIRE(pool->used <= pool->size);
  }
  belay_piece_allocated(piece, size);
  return piece;
}

static inline void pool_give(struct pool* pool, void* piece) {
  belay_piece_released(piece);
  *(void**)piece = pool->free_list;
  pool->free_list = piece;
}

/// With no header, and no room between pieces.
static inline char* pool_cut(struct pool* pool, size_t size) {
  pool->used += size;
  return (char*)belay_piece_allocated(pool->base + pool->used - size, size);
}

static inline void pool_reset(struct pool* pool) {
  belay_pool_reset(pool->base, pool->size);
  pool->used = 0;
  pool->free_list = NULL;
}
