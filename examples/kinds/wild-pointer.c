// A number is taken for an address.
#include <stdint.h>
#include <stdio.h>

static void show(void* context) {
#ifndef MENDED
  printf("%d\n", *(int*)context);  // expect: wild-pointer
#else
  printf("%d\n", (int)(intptr_t)context);
#endif
}

int main(void) {
  show((void*)(intptr_t)100000);
}
