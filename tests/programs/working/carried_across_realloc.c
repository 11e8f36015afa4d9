// A cursor follows its buffer by the distance that realloc moved it.
#include "../Inputs/twin.h"

int main(void) {
  char *buffer = calloc(1, 1), *volatile cursor = buffer;
  for (size_t size = 2; size < 1 << 20; size *= 2) {
    char* moved = realloc(buffer, size);
    cursor += moved - buffer;
    buffer = moved;
    *++cursor = 'x';
  }
  REQUIRE(cursor[-1] == 'x');
  free(buffer);
}
