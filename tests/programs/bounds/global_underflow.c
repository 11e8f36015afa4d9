// Looking one element before the only global of the program.
#include <stdio.h>

#include "../Inputs/twin.h"

char line[24];

static int follows_space(const char* at) {
  return at[-1] == ' ';  // expect: out-of-bounds
}

int main(void) {
  line[0] = 'w';
  volatile int column = PICK(0, 1);
  volatile int answer = follows_space(line + column);
  (void)answer;
  return 0;
}
