// An index that is far too large can land inside another live block, where a red zone sees nothing wrong.
#include <stdio.h>
#include <stdlib.h>

enum { ASCII = 128 };

static void count_bytes(int* histogram, const char* text) {
  for (; *text; ++text) histogram[(unsigned char)*text] += 1;  // UTF-8 has bytes beyond ASCII
}

int main(void) {
  int* histogram = calloc(ASCII, sizeof *histogram);
  int* prices = calloc(ASCII, sizeof *prices);
  count_bytes(histogram, "café au lait");
  printf("%d times 'a', at a price of %d\n", histogram['a'], prices['a']);
  free(prices);
  free(histogram);
  return 0;
}
