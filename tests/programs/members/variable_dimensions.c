// The rows of a variable-length array are as long as they were when it was declared.
#include <string.h>

#include "../Inputs/twin.h"

NOINLINE static int corner(long height, long width, int grid[height][width]) {
  return grid[0][width - 1 + FAULT];  // expect: out-of-bounds
}

int main(void) {
  long height = opaque(3), width = opaque(5);
  int grid[height][width];
  int(*heap)[width] = calloc(height, sizeof *heap);
  memset(grid, 0, sizeof grid);
  use(corner(height, width, grid));
  width = 100;
  grid[1][4 + FAULT] = 1;        // expect: out-of-bounds
  use(grid[1][opaque(-FAULT)]);  // expect: out-of-bounds
  use(grid[2 + FAULT][0]);       // expect: out-of-bounds
  heap[0][4 + FAULT] = 1;        // expect: out-of-bounds
  free(heap);
}
