// status: 23
// A faulty write over all the data that follows a global leaves the checks working.
#include <string.h>
#include <unistd.h>

#include "../Inputs/twin.h"

char initialised[16] = {1};

int main(void) {
  memset(hidden(initialised), 0xff, opaque(PICK(1 << 20, 16)));  // expect: out-of-bounds
  use(((char*)hidden(initialised))[15 + FAULT]);                 // expect: out-of-bounds
  _exit(0);
}
