// Announced pieces are full blocks. STORAGE chooses where their pool is.
#include <string.h>

#include "mapped.h"
#include "pool.h"

enum { SIZE = 1024 };

struct holder {
  char* bytes;
};

NOINLINE static void poke(char* bytes, long index) {
  bytes[index + (FAULT && CHOSEN)] = 1;  // expect: out-of-bounds
}

NOINLINE static void poke_held(struct holder* holder, long index) {
  holder->bytes[index + (FAULT && CHOSEN)] = 1;  // expect: out-of-bounds
}

#define FAULTY (FAULT && CHOSEN)

NOINLINE static void try_pool(char* storage) {
  struct pool pool = {storage, SIZE};
  struct holder first = {pool_cut(&pool, 5)};
  char* second = pool_cut(&pool, 11);
  poke_held(&first, 4);
  poke(second, 10);

  long* piece = pool_take(&pool, 24);
  piece[0] = 1;
  piece[opaque(-FAULTY)] = 1;                        // expect: out-of-bounds
  strcpy(second, FAULTY ? "12345678901" : "short");  // expect: out-of-bounds
  if (piece[FAULTY] == 7) use(0);                    // expect: uninitialized
  piece[1] = piece[2] = 1;
  pool_give(&pool, piece);
  if (FAULTY) use(piece[2]);            // expect: use-after-free
  if (FAULTY) pool_give(&pool, piece);  // expect: double-free
  piece = pool_take(&pool, 24);
  if (FAULTY && piece[2] == 7) use(0);  // expect: uninitialized
  pool_reset(&pool);
  if (FAULTY) second[0] = 1;  // expect: use-after-free
}

int main(void) {
  static _Alignas(8) char global[SIZE];
  _Alignas(8) char local[SIZE];
  char* heap = malloc(SIZE);
  char* storages[] = {heap, global, local, map(SIZE)};
  try_pool(storages[STORAGE]);
  free(heap);
}
