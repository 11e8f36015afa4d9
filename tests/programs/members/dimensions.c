// Each dimension has its own bound, through parameters and pointers to rows as well.
#include "../Inputs/twin.h"

NOINLINE static int from_parameter(int rows[][4], long column) {
  return rows[0][column];  // expect: out-of-bounds
}

int main(void) {
  int cube[2][3][4] = {0};
  int(*rows)[4] = calloc(3, sizeof *rows);
  const long over = opaque(FAULT);
  cube[0][0][3 + over] = 1;   // expect: out-of-bounds
  cube[0][2 + over][0] = 1;   // expect: out-of-bounds
  use(cube[1][-over][0]);     // expect: out-of-bounds
  use(cube[1 + over][0][0]);  // expect: out-of-bounds
  rows[1][3 + over] = 1;      // expect: out-of-bounds
  use(from_parameter(rows, 3 + over));
  free(rows);
}
