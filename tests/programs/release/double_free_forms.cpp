// A second release by each function, of small and large blocks, and long after the first.
#include "../Inputs/twin.h"

int main() {
  void *small = malloc(8), *large = malloc(8 << 20), *moved = malloc(8), *old = malloc(24);
  int *one = new int, *many = new int[4];
  free(small);
  free(large);
  free(realloc(moved, 100));
  free(old);
  delete one;
  delete[] many;
  free(PICK(large, nullptr));               // expect: double-free
  free(PICK(moved, nullptr));               // expect: double-free
  free(realloc(PICK(small, nullptr), 16));  // expect: double-free
  delete PICK(one, new int);                // expect: double-free
  delete[] PICK(many, new int[4]);          // expect: double-free

  for (int i = 0; i < 1000000; i++) free(hidden(malloc(24)));
  char* successor = static_cast<char*>(malloc(24));
  free(PICK(old, nullptr));  // expect: double-free
  successor[23] = 1;
  free(successor);
}
