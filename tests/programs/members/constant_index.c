// Constant subscripts, which the compiler folds into plain addresses.
#include "../Inputs/twin.h"

struct pair {
  int first[2];
  int second[2];
  int end;
};

struct pair global;
int grid[3][3];

int main(void) {
  struct pair local = {0};
  global.first[1 + FAULT] = 1;  // expect: out-of-bounds
  use(global.second[-FAULT]);   // expect: out-of-bounds
  grid[0][2 + FAULT] = 1;       // expect: out-of-bounds
  use(grid[1][-FAULT]);         // expect: out-of-bounds
  local.first[1 + FAULT] = 1;   // expect: out-of-bounds
}
