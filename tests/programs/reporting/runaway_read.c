// status: 23
// A search with no end is stopped, as unmapped memory would stop it in a plain build.
#include "../Inputs/twin.h"

int main(void) {
  int* numbers = calloc(40, sizeof *numbers);
  numbers[39] = PICK(0, 77);
  const volatile int* at = numbers;
  while (*at != 77) at++;  // expect: out-of-bounds
  free(numbers);
}
