// plain: Inputs/plain_calls.c
// Locals whose scopes are entered and left by jumps, and stack that is allocated in loops.
#include <alloca.h>
#include <string.h>

#include "../Inputs/frames.h"

NOINLINE static int bypassed(long way) {
  switch (way) {
    int local[4];
    case 0: *(int*)hidden(local + 3) = 1; return local[3];
    default: goto inside;
  }
  {
    int skipped[4];
  inside:
    *(int*)hidden(skipped + 3) = 2;
    return skipped[3];
  }
}

NOINLINE static int jumps_back(void) {
  int *earlier = NULL, turns = 0;
again:;
  int local = turns;
  if (earlier) use(*earlier);
  earlier = hidden(&local);
  static void* const labels[] = {&&again, &&done};
  goto* labels[++turns == 3];
done:
  return *earlier;
}

NOINLINE static int dynamic_stack(void) {
  char* kept[20];
  for (int i = 0; i < 20; i++) kept[i] = memset(alloca(i + 1), i, i + 1);
  for (int size = 300; size > 0; size -= 37) {
    char variable[size];
    memset(hidden(variable), 0, size);
    require_clean_stack();
  }
  return kept[19][19] + kept[0][0];
}

NOINLINE static long count_down(long left) {
  char local[8] = {0};
  hidden(local);
  if (left == 0) return 0;
  __attribute__((musttail)) return count_down(left - 1);
}

int main(void) {
  REQUIRE(bypassed(opaque(0)) == 1 && bypassed(opaque(1)) == 2 && jumps_back() == 2 && dynamic_stack() == 19);
  REQUIRE(count_down(opaque(1000000)) == 0);
  require_clean_stack();
}
