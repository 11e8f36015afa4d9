// Clang marks no scopes where there is a computed `goto`. A pointer is still lost where its scope is left.
#include "../Inputs/leaks.h"

static int interpret(const unsigned char* code) {
  static void* const steps[] = {&&make, &&pass, &&finish};
  goto* steps[*code++];
make: {
  char* block = fresh();
  MEND(free(block));
  goto* steps[*code++];  // expect: leak
}
pass: {
  char* kept = fresh();
  if (opaque(1)) goto inside;
  use(kept[0]);
inside:
  belay_check_leaks();
  free(kept);
  goto* steps[*code++];
}
finish:
  return 0;
}

int main(void) { return interpret((const unsigned char[]){0, 1, 0, 2}); }
