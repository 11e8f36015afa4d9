// A deliberate aligned over-read, in a function that already opts out of ASan.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef uint64_t __attribute__((may_alias)) word;

__attribute__((no_sanitize("address"), noinline)) static size_t quick_length(const char* aligned) {
  for (size_t n = 0;; n += 8) {
    word w = *(const word*)(aligned + n);
    for (int i = 0; i < 8; i++)
      if (((w >> (8 * i)) & 0xff) == 0) return n + i;
  }
}

int main(void) {
  char* text = strdup("ten bytes!");
  size_t n = quick_length(text);
  free(text);
  return n == 10 ? 0 : 1;
}
