// plain: Inputs/plain_calls.c
// A pointer one past the end belongs to its block, even after plain code has passed it on.
#include <alloca.h>
#include <string.h>

#include "../Inputs/twin.h"

char* pass_back(char* pointer);

static char first[32], second[64];
static _Thread_local char per_thread[32];

NOINLINE static void walk_back(char* start, long size) {
  memset(start, 1, size);
  char* end = pass_back(start + size);
  REQUIRE(end[-1] == 1 && end[-size] == 1);
}

int main(void) {
  char local[32], neighbour[64], variable[opaque(64)];
  walk_back(first, sizeof first);
  walk_back(second, sizeof second);
  walk_back(per_thread, sizeof per_thread);
  walk_back(local, sizeof local);
  walk_back(neighbour, sizeof neighbour);
  walk_back(variable, sizeof variable);
  walk_back(alloca(32), 32);
  for (long size = 1; size <= 1 << 22; size *= 2) {
    char* blocks[] = {malloc(size), malloc(size), aligned_alloc(size, size)};
    for (int i = 0; i < 3; i++) walk_back(blocks[i], size);
    for (int i = 0; i < 3; i++) free(blocks[i]);
  }
}
