// options: halt=true
// status: 23
// The first finding ends the program.
#include "../Inputs/twin.h"

int main(void) {
  char local[4] = {0};
  use(local[opaque(3 + FAULT)]);  // expect: out-of-bounds
  use(local[opaque(3 + FAULT)]);
  return FAULT;
}
