// A cursor that has moved about in a local buffer outlives it, in a holder that is then shifted by three bytes.
#include <string.h>

#include "../Inputs/twin.h"

struct __attribute__((packed)) reader {
  char* cursor;
};

NOINLINE static void advance(struct reader* r) { r->cursor++; }

NOINLINE static void parse(struct reader* r) {
  PICK(auto, static) char text[64] = "abc";
  r->cursor = text;
  for (int i = 0; i < 40; i++) advance(r);
}

int main(void) {
  char* bytes = calloc(1, 64);
  parse((struct reader*)(bytes + 14));
  memmove(bytes, bytes + 3, opaque(32));
  use(*((struct reader*)(bytes + 11))->cursor);  // expect: use-after-scope
  free(bytes);
}
