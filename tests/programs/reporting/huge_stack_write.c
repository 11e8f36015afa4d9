// status: 23
// A faulty write over the callers' frames leaves the checks working.
#include <string.h>
#include <unistd.h>

#include "../Inputs/twin.h"

NOINLINE static void smash(void) {
  char local[16];
  memset(hidden(local), 0xff, opaque(PICK(16384, 16)));  // expect: out-of-bounds
  char* block = calloc(4, 1);
  use(block[3 + FAULT]);  // expect: out-of-bounds
  free(block);
  _exit(0);
}

int main(void) {
  char room[32768];
  hidden(room);
  smash();
}
