// flags: --belay-checks=strict
// The program carries on in the wrong folder.
#include <stdio.h>
#include <unistd.h>

int main(void) {
#ifndef MENDED
  chdir("/no/such/folder");  // expect: failed-call
#else
  if (chdir("/no/such/folder") != 0) return 0;
#endif
  puts("cleaning up");
}
