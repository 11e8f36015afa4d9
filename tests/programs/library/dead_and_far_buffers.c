// A library call's buffer is held to its own block and to that block's lifetime.
#include <string.h>

#include "../Inputs/twin.h"

int main(void) {
  char *text = strdup("text"), *other = strdup("other"), out[16], *ended;
  memcpy(out, text + FAULT * gap(text, other), opaque(4));  // expect: out-of-bounds
  use(strlen(text + FAULT * gap(text, other)));             // expect: out-of-bounds
  {
    char local[8] = "local";
    ended = PICK(local, other);
  }
  strcpy(out, ended);  // expect: use-after-scope
  if (FAULT) free(text);
  use(strlen(text));            // expect: use-after-free
  use(memcmp(text, other, 4));  // expect: use-after-free
  memset(text, 0, 4);           // expect: use-after-free
  if (!FAULT) free(text);
  free(other);
}
