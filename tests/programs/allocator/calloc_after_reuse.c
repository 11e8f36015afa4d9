// Memory from calloc is zero, however dirty its earlier users left it.
#include <string.h>

#include "../Inputs/twin.h"

int main(void) {
  static const char zeros[1 << 20];
  for (size_t size = 24; size <= sizeof zeros; size *= 8) {
    for (size_t total = 0; total < (64 << 20); total += size + 200) {
      char* block = hidden(calloc(size, 1));
      REQUIRE(memcmp(block, zeros, size) == 0);
      free(hidden(memset(block, 0xff, size)));
    }
  }
}
