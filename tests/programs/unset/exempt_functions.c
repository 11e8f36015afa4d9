// status: 23
// no_sanitize("memory") exempts a function from this kind alone, inlined or not. What it writes is set.
#include "../Inputs/unset.h"

#define EXEMPT __attribute__((no_sanitize("memory")))

EXEMPT NOINLINE static void decides(const int* number) {
  int own;
  if (*number) taken();
  use(*(int*)hidden(&own));
}

EXEMPT static inline __attribute__((always_inline)) void inlined(const int* number) {
  if (*number) taken();
}

__attribute__((belay_unchecked)) static void unchecked(const int* number) {
  if (*number) taken();
}

EXEMPT NOINLINE static void stores(unsigned char* to, int value) { *to = value; }

EXEMPT static void overruns(char* four) {
  four[3 + FAULT] = 1;  // expect: out-of-bounds
}

int main(void) {
  int* numbers = hidden(FRESH(32 * sizeof *numbers));
  decides(numbers), inlined(numbers + 8), unchecked(numbers + 16);
  for (int value = 0; value < 256; value++) {
    unsigned char byte;
    stores(&byte, value);
    REQUIRE(byte == value);
  }
  char* four = calloc(4, 1);
  overruns(four);
  if (numbers[30]) taken();  // expect: uninitialized
  free(numbers), free(four);
}
