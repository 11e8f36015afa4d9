// with: kinds/Inputs/timeout.c
// The declaration has another type than the definition.
#include <stdio.h>

#ifndef MENDED
extern int timeout;  // expect: decl-conflict
#else
extern long timeout;
#endif

int main(void) {
  if (timeout > 0) puts("waiting");
}
