// The storage's own pointers, end pointers, nested pools and storage that finds another use.
// flags: -pthread
#include <pthread.h>
#include <string.h>

#include "../Inputs/pool.h"

NOINLINE static long sum_backwards(const char* start, const char* end) {
  long sum = 0;
  while (end != start) sum += *--end;
  return sum;
}

NOINLINE static void wipe(char* bytes, size_t size) { memset(bytes, 1, size); }

NOINLINE static char at_one_based(char* const* biased, long index) { return (*biased)[index]; }

static long count_free(const struct pool* pool) {
  belay_in_pool();
  long count = 0;
  for (void** link = pool->free_list; link != NULL; link = *link) count++;
  return count;
}

static void neighbours(void) {
  struct pool pool = {malloc(256), 256};
  char* first = pool_cut(&pool, 16);
  char* second = pool_cut(&pool, 16);
  char* third = pool_cut(&pool, 16);
  wipe(pool.base, 256);
  REQUIRE(sum_backwards(first, first + 16) == 16 && pool.base[opaque(20)] == 1);
  char* biased = third - 1;
  REQUIRE(at_one_based(&biased, 16) == 1);
  belay_piece_released(third);
  REQUIRE(sum_backwards(hidden(second), hidden(second + 16)) == 16);
  belay_pool_destroyed(pool.base, 256);
  third[0] = 1;
  free(pool.base);
}

static void nested(void) {
  struct pool outer = {malloc(4096), 4096};
  for (int round = 0; round < 3; round++) {
    struct pool inner = {pool_take(&outer, 512), 512};
    wipe(pool_cut(&inner, 8), 8);
    pool_give(&inner, pool_take(&inner, 40));
    REQUIRE(count_free(&inner) == 1);
    pool_reset(&inner);
    wipe(inner.base, 512);
    pool_give(&outer, inner.base);
  }
  free(outer.base);
}

NOINLINE static void on_stack(int is_pool) {
  _Alignas(8) char storage[256];
  struct pool pool = {storage, sizeof storage};
  if (is_pool) pool_give(&pool, pool_take(&pool, 64));
  if (!is_pool) wipe(storage + 16, 200);
}

static void* churn(void* unused) {
  for (int round = 0; round < 400; round++) {
    struct pool pool = {malloc(20000), 20000};
    for (int size = 8; size < 150; size++) {
      char* piece = pool_take(&pool, size);
      wipe(piece, size);
      if (size % 3 == 0) pool_give(&pool, piece);
    }
    free(pool.base);
    char* plain = malloc(20000);
    wipe(plain + 100, 19900);
    free(plain);
  }
  return unused;
}

int main(void) {
  belay_piece_released(belay_piece_allocated(NULL, 10));
  char* block = belay_piece_adopted(strdup("whole"), 6);
  belay_piece_released(block);
  REQUIRE(strcmp(block, "whole") == 0);
  free(block);

  neighbours();
  nested();
  on_stack(1);
  on_stack(0);
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, churn, NULL) == 0);
  churn(NULL);
  pthread_join(thread, NULL);
}
