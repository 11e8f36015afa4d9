// status: SIGABRT
// An abort inside the C library stands on the user's line.
#include <assert.h>

#include "../Inputs/twin.h"

int main(void) {
  assert(opaque(FAULT) == 0);  // expect: fatal-signal
}
