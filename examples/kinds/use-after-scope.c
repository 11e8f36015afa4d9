// The pointer outlives the variable that it points to.
#include <stdio.h>

int main(void) {
  const int* limit = NULL;
#ifndef MENDED
  if (limit == NULL) {
    int fallback = 10;
#else
  int fallback = 10;
  if (limit == NULL) {
#endif
    limit = &fallback;
  }
  printf("%d\n", *limit);  // expect: use-after-scope
}
