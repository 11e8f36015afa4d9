// Empty blocks are distinct, the usable size is usable, and realloc keeps the contents in both directions.
#include <malloc.h>
#include <string.h>

#include "../Inputs/twin.h"

int main(void) {
  void *first = hidden(malloc(0)), *second = hidden(calloc(0, 8)), *third = hidden(realloc(hidden(NULL), 0));
  REQUIRE(first && second && third && first != second && second != third);
  REQUIRE(hidden(realloc(first, opaque(0))) == NULL && malloc_usable_size(NULL) == 0);
  free(second);
  free(third);

  unsigned char* block = NULL;
  size_t size = 0;
  for (size_t next = 1; next < (20 << 20); size = next, next = next * 3 + 1) {
    block = reallocarray(block, next, 1);
    REQUIRE(size == 0 || (block[0] == 7 && block[size - 1] == 7));
    REQUIRE(malloc_usable_size(block) >= next);
    memset(block, 7, malloc_usable_size(block));
  }
  for (; size > 0; size /= 5) {
    block = realloc(block, size);
    REQUIRE(block[0] == 7 && block[size - 1] == 7);
  }
  free(block);
}
