// Poison counts where the place is a constant, and for the string functions.
#include <sanitizer/asan_interface.h>
#include <string.h>

#include "../Inputs/twin.h"

static char arena[256];

int main(void) {
  __asan_poison_memory_region(arena, sizeof arena);
  __asan_unpoison_memory_region(arena + 16, 8);
  char* piece = arena + 16;
  piece[PICK(8, 7)] = 1;                             // expect: out-of-bounds
  strcpy(piece, hidden(PICK("12345678", "1234567")));  // expect: out-of-bounds
  snprintf(piece, PICK(9, 8), "%ld", opaque(1));     // expect: out-of-bounds

  struct { long kept, spare; } pair = {1, 2}, copy;
  if (FAULT) __asan_poison_memory_region(&pair.spare, sizeof pair.spare);
  use(pair.kept);
  use(pair.spare);  // expect: out-of-bounds
  hidden(&pair);
  copy = pair;  // expect: out-of-bounds
  use(copy.kept);
}
