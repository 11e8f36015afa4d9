// Spare bits beside bit-fields, the tail of a long double, alignment and the rest of a union are padding too.
#include <unistd.h>

#include "../Inputs/unset.h"

struct bits {
  unsigned open : 1, mode : 3;
  unsigned : 2;
  unsigned level : 5;
  unsigned : 0;
  unsigned char last : 2;
};
struct extended {
  char tag;
  long double value;
};
struct aligned {
  _Alignas(64) char tag;
};
struct rounded_union {
  union {
    char text[5];
    int number;
  };
  char tag;
};
struct small {
  char tag;
  short value;
};

NOINLINE static struct small relay(struct small small) { return small; }

#define WRITE_BOTH(type, ...)                                 \
  do {                                                        \
    type local, *heap = malloc(sizeof *heap), *it;            \
    it = &local, __VA_ARGS__;                                 \
    it = heap, __VA_ARGS__;                                   \
    REQUIRE(write(fileno(stream), &local, sizeof local) > 0); \
    REQUIRE(write(fileno(stream), heap, sizeof *heap) > 0);   \
    free(heap);                                               \
  } while (0)

int main(void) {
  FILE* stream = tmpfile();
  WRITE_BOTH(struct bits, it->open = 1, it->mode = 2, it->level = 3, it->last = 1);
  WRITE_BOTH(struct extended, it->tag = 1, it->value = opaque(2));
  WRITE_BOTH(struct aligned, it->tag = 1);
  WRITE_BOTH(struct rounded_union, memcpy(it->text, "text", 5), it->tag = 1);
  WRITE_BOTH(struct small, it->tag = 1, it->value = 2, *it = relay(*it));
  fclose(stream);
}
