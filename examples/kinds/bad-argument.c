// The ranges of a `memcpy` overlap.
#include <string.h>

int main(void) {
  char path[] = "./notes.txt";
#ifndef MENDED
  memcpy(path, path + 2, sizeof path - 2);  // expect: bad-argument
#else
  memmove(path, path + 2, sizeof path - 2);
#endif
}
