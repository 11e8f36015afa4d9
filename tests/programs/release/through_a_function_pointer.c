// A release is checked when it is made through a pointer.

#include "../Inputs/twin.h"

int main(void) {
  void (*volatile release)(void*) = free;
  char* block = malloc(8);
  release(block);
  release(PICK(block, NULL));  // expect: double-free
}
