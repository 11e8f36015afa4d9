// The pointer has moved since it was allocated.
#include <stdlib.h>
#include <string.h>

int main(void) {
  char* text = strdup("  word");
  char* word = text + strspn(text, " ");
#ifndef MENDED
  free(word);  // expect: invalid-free
#else
  free(text);
#endif
}
