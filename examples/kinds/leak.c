// The only pointer to the first string is overwritten.
#include <stdlib.h>
#include <string.h>

int main(void) {
  char* title = strdup("draft");
#ifdef MENDED
  free(title);
#endif
  title = strdup("final");  // expect: leak
  free(title);
}
