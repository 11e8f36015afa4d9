// A trailing array may use all of its block, and no more.
#include <stddef.h>

#include "../Inputs/twin.h"

struct flexible {
  int count;
  char text[];
};
struct short_tail {
  int count;
  char text[1];
};

static struct flexible greeting = {3, {'a', 'b', 'c', 'd'}};

int main(void) {
  struct flexible* flexible = malloc(sizeof *flexible + 10);
  struct short_tail* tail = malloc(offsetof(struct short_tail, text) + 10);
  flexible->text[opaque(9 + FAULT)] = 0;  // expect: out-of-bounds
  tail->text[opaque(9 + FAULT)] = 0;      // expect: out-of-bounds
  use(greeting.text[opaque(3 + FAULT)]);  // expect: out-of-bounds
  free(flexible);
  free(tail);
}
