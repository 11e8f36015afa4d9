// Structs whose size is no register's are passed and returned from the very end of their blocks.
#include "../Inputs/twin.h"

#define ROUND_TRIP(size)                       \
  do {                                         \
    struct odd##size* block = calloc(1, size); \
    block->bytes[size - 1] = 7;                \
    *block = same##size(*block);               \
    REQUIRE(block->bytes[size - 1] == 7);      \
    free(block);                               \
  } while (0)

#define DEFINE(size)  \
  struct odd##size {  \
    char bytes[size]; \
  };                  \
  NOINLINE struct odd##size same##size(struct odd##size value) { return value; }

DEFINE(3)
DEFINE(7)
DEFINE(11)
DEFINE(15)
DEFINE(17)

int main(void) {
  ROUND_TRIP(3);
  ROUND_TRIP(7);
  ROUND_TRIP(11);
  ROUND_TRIP(15);
  ROUND_TRIP(17);
}
