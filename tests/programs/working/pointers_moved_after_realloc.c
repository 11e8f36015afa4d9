// A pointer into a block that realloc moved is rebuilt from its old offset.
#include "../Inputs/twin.h"

int main(void) {
  char *buffer = calloc(16, 1), *cursor = buffer + 5;
  *cursor = 7;
  for (size_t size = 32; size < (16 << 20); size *= 4) {
    char* grown = realloc(buffer, size);
    cursor = grown + (cursor - buffer);
    buffer = grown;
    REQUIRE(*(char*)hidden(cursor) == 7);
  }
  free(buffer);
}
