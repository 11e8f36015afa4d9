// Reads past a block a million times, from one place.
#include <stdlib.h>

int main(void) {
  volatile char* volatile block = calloc(1, 10);
  for (int i = 0; i < 1000000; i++) (void)block[10];
  free((void*)block);
  return 0;
}
