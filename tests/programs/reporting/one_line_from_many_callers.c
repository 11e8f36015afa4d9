// One faulty line is one finding, from whichever callers and with whichever blocks it is reached.
#include "../Inputs/twin.h"

static inline char last(const char* text, long size) {
  return text[size - 1 + FAULT];  // expect: out-of-bounds
}

int main(void) {
  static char global[3];
  char local[5] = {0}, *heap = calloc(7, 1);
  use(last(global, 3));
  use(last(local, 5));
  use(last(heap, 7));
  free(heap);
}
