// Correct pointers that an exempt function stores, replaces or returns raise no alarm in checked code.
#include "../Inputs/twin.h"

__attribute__((belay_unchecked)) NOINLINE static void store(char** holder, char* value) { *holder = value; }
__attribute__((belay_unchecked)) NOINLINE static char* same(char* value) { return value; }

NOINLINE static void fill(char* to, int size) {
  while (size--) to[size] = 1;
}

__attribute__((belay_unchecked)) NOINLINE static void lend_a_local(void) {
  char local[300];
  fill(local, sizeof local);
}

int main(void) {
  char *first = calloc(32, 1), *second = calloc(32, 1), *holder;
  const long bias = gap(first, second);
  holder = first + bias;
  REQUIRE((*(char**)hidden(&holder))[-bias] == 0);
  store(&holder, second);
  REQUIRE(holder[3] == 0);
  REQUIRE(same(first + bias)[-bias] == 0);
  lend_a_local();
  free(first);
  free(second);
}
