// A C++ file that needs no C++ library does not come to need one.
// RUN: belay-cc "%s" -o "%t" && "%t"
#include <stdio.h>
#include <stdlib.h>

int main() {
  char* text = static_cast<char*>(calloc(1, 1));
  printf("%d\n", *text);
  free(text);
}
