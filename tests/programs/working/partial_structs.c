// A block that holds only the members in use, as interpreters allocate their variants.
#include <stddef.h>

#include "../Inputs/twin.h"

struct value {
  unsigned char kind : 3, marked : 1;
  union {
    char small;
    long large[8];
  } as;
};
struct __attribute__((packed)) wire {
  unsigned length : 24;
};

int main(void) {
  struct value* value = hidden(calloc(1, offsetof(struct value, as) + 1));
  value->marked = 1;
  value->as.small = 2;
  struct wire* wire = hidden(calloc(1, sizeof *wire));
  wire->length = 70000;
  REQUIRE(value->marked + value->as.small == 3 && wire->length == 70000);
  free(value);
  free(wire);
}
