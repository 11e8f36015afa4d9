// An index into one local array lands inside another.
#include <stdint.h>

#include "../Inputs/twin.h"

__attribute__((noinline)) static void set(int* row, long column) {
  row[column] = 7;  // expect: out-of-bounds
}

int main(void) {
  int near[8] = {0}, far[32] = {0};
  volatile long column = ((intptr_t)far - (intptr_t)near) / (long)sizeof(int) + 16;
  set(near, PICK(column, 7));
  return far[0] + near[0];
}
