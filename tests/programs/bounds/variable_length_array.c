// A variable-length array is one element too short.
#include "../Inputs/twin.h"

__attribute__((noinline)) static void terminate(char* text, int length) {
  text[length] = 0;  // expect: out-of-bounds
}

int main(void) {
  volatile int length = 13;
  char text[PICK(length, length + 1)];
  terminate(text, length);
  return 0;
}
