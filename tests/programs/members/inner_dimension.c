// A column index runs into the next row.
#include "../Inputs/twin.h"

static int grid[4][5];

int main(void) {
  volatile int column = PICK(5, 4);
  grid[1][column] = 1;  // expect: out-of-bounds
  return grid[0][0];
}
