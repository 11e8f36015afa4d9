// status: 23
// realloc loses a block when it fails, when its result is dropped, and when it cuts pointers off an array.
#include "../Inputs/leaks.h"

static void fails(void) {
  char *text = fresh(), *spare = PICK(NULL, text);
  text = realloc(text, opaque(PTRDIFF_MAX));  // expect: leak
  REQUIRE(!hidden(text));
  free(spare);
}

static void shrinks(void) {
  char** names = calloc(64, sizeof *names);
  names[0] = fresh();
  names[63] = fresh();
  MEND(free(names[63]));
  names = realloc(names, 2 * sizeof *names);  // expect: leak
  finish(names[0]);
  free(names);
}

static void shrinks_by_one(void) {
  char** names = calloc(2, sizeof *names);
  names[1] = fresh();
  MEND(free(names[1]));
  names = realloc(names, sizeof *names);  // expect: leak
  belay_check_leaks();
  free(names);
}

static void is_ignored(void) {
  char* text = fresh();
  PICK(, text =) realloc(text, 4000);  // expect: leak
  MEND(free(text));
}

static void grows_and_loses_nothing(void) {
  char** names = NULL;
  for (int count = 1; count <= 300; count++) {
    names = realloc(names, count * 1024);
    names[count - 1] = fresh();
    if (count % 100 == 0) SCAN();
  }
  for (int i = 0; i < 300; i++) finish(names[i]);
  free(names);
}

int main(void) {
  grows_and_loses_nothing();
  fails();
  shrinks();
  shrinks_by_one();
  is_ignored();
}
