// status: 23
// Each way of leaving a scope loses the blocks that only its locals hold.
#include "../Inputs/leaks.h"

static void function(void) {
  char* block = malloc(8);
  MEND(free(block));
}  // expect: leak

static void bare_return(void) {
  char* block = malloc(8);
  MEND(free(block));
  if (opaque(1)) return;  // expect: leak
  free(block);
}

static void inner_block(void) {
  if (opaque(1)) {
    char* block = fresh();
    MEND(free(block));
  }  // expect: leak
  use(0);
}

static void loop_body(void) {
  for (int i = 0; i < opaque(3); i++) {
    char* block = fresh();
    if (i != 1 || !FAULT) free(block);
  }  // expect: leak
}

static void breaks(void) {
  while (opaque(1)) {
    char* block = fresh();
    MEND(free(block));
    if (opaque(1)) break;  // expect: leak
    free(block);
  }
}

static void continues(void) {
  for (int i = 0; i < 3; i++) {
    char* block = fresh();
    if (FAULT && i == opaque(1)) continue;  // expect: leak
    free(block);
  }
}

static void leaves_a_case(void) {
  switch (opaque(1)) {
    case 1: {
      char* block = fresh();
      MEND(free(block));
      break;  // expect: leak
    }
    default: abort();
  }
}

static void jumps(void) {
  {
    char* block = fresh();
    MEND(free(block));
    if (opaque(1)) goto done;  // expect: leak
    free(block);
  }
done:
  use(0);
}

// A jump that stays inside the pointer's scope loses nothing, even one that may bypass its declaration.
static int skips_its_cleanup(void) {
  if (opaque(0)) goto done;
  char* block = fresh();
  if (FAULT && opaque(1)) goto done;
  free(block);
done:
  return 0;  // expect: leak
}

static void outlives_an_inner_copy(void) {
  char* outer;
  {
    char* inner = fresh();
    outer = inner;
  }
  MEND(free(outer));
}  // expect: leak

int main(void) {
  function();
  bare_return();
  inner_block();
  loop_body();
  breaks();
  continues();
  leaves_a_case();
  jumps();
  skips_its_cleanup();
  outlives_an_inner_copy();
}
