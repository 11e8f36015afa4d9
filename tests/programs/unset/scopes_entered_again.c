// status: 23
// A local does not keep the value that it had in the last round or call.
#include "../Inputs/unset.h"

NOINLINE static void called_twice(int first) {
  int numbers[4];
  if (first || !FAULT) numbers[2] = 1;
  if (((int*)hidden(numbers))[2]) taken();  // expect: uninitialized
}

int main(void) {
  for (int round = 0; round < 2; round++) {
    const int sets = round == 0 || !FAULT;
    int scalar, escaped, array[8], variable[opaque(3)];
    if (sets) scalar = *(int*)hidden(&escaped) = array[opaque(5)] = variable[1] = 1;
    if (scalar) taken();       // expect: uninitialized
    if (escaped) taken();      // expect: uninitialized
    if (array[5]) taken();     // expect: uninitialized
    if (variable[1]) taken();  // expect: uninitialized
  }

  int rounds = 0;
again: {
  int by_goto;
  if (rounds == 0 || !FAULT) by_goto = 1;
  if (by_goto) taken();  // expect: uninitialized
}
  if (++rounds < 2) goto again;

  called_twice(1);
  called_twice(0);
}
