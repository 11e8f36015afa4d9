// An off-by-one loop runs from an array member into the next member.
#include <stdio.h>
#include <stdlib.h>

#include "../Inputs/twin.h"

struct mixer {
  int gain[6];
  int muted;
};

static void reset(struct mixer* m, int last) {
  for (int ch = 0; ch <= last; ch++) m->gain[ch] = 100;  // expect: out-of-bounds
}

int main(void) {
  struct mixer* m = calloc(1, sizeof *m);
  volatile int channels = PICK(6, 5);
  reset(m, channels);
  printf("%d\n", m->muted);
  free(m);
  return 0;
}
