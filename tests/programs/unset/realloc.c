// runs: apart
// realloc keeps the state of the old bytes, and the new ones are unset, whether or not the block moves.
#include "../Inputs/unset.h"

static char* resize(char* block, size_t from, size_t to) {
  block = realloc(block, to);
  if (!FAULT && to > from) memset(block + from, 0, to - from);
  return block;
}

int main(void) {
  char *slightly = resize(calloc(17, 1), 17, 18), *far = resize(calloc(13, 1), 13, 4000);
  char *large = resize(calloc(3 << 20, 1), 3 << 20, 9 << 20), *back = resize(resize(calloc(30, 1), 30, 20), 20, 30);
  char* holed = FRESH(8);
  holed[2] = holed[4] = 1;
  holed = resize(resize(holed, 8, 1 << 20), 1 << 20, 6);
  int* array = reallocarray(calloc(2, sizeof(int)), 3, sizeof(int));
  MEND(array[2] = 0;)
  test_each(slightly, 17), test_each(far, 13), test_each(large, 3 << 20), test_each(back, 20);
  REQUIRE(holed[2] == 1 && holed[4] == 1 && array[1] == 0);

  if (CHOSEN && slightly[17]) taken();          // expect: uninitialized
  if (CHOSEN && far[13]) taken();               // expect: uninitialized
  if (CHOSEN && far[3999]) taken();             // expect: uninitialized
  if (CHOSEN && large[3 << 20]) taken();        // expect: uninitialized
  if (CHOSEN && large[(9 << 20) - 1]) taken();  // expect: uninitialized
  if (CHOSEN && back[20]) taken();              // expect: uninitialized
  if (CHOSEN && holed[3]) taken();              // expect: uninitialized
  if (CHOSEN && array[2]) taken();              // expect: uninitialized
  free(slightly), free(far), free(large), free(back), free(holed), free(array);
}
