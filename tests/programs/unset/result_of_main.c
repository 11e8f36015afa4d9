// The exit status is a result too.
#include "../Inputs/twin.h"

int main(void) {
  static int* kept;
  kept = PICK(malloc(sizeof *kept), calloc(1, sizeof *kept));
  return *kept;  // expect: uninitialized
}
