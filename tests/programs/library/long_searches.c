// flags: -D_GNU_SOURCE
// A search may end at its match, however long and repetitive the text. A naive check of these would take hours.
#include <string.h>

#include "../Inputs/twin.h"

enum { LENGTH = 2000000 };

int main(void) {
  char* text = memset(malloc(2 * LENGTH), 'a', 2 * LENGTH);
  char* wanted = memset(malloc(LENGTH + 1), 'a', LENGTH);
  wanted[LENGTH - 1] = text[2 * LENGTH - 1] = 'b';
  wanted[LENGTH] = 0;
  char* ended = strndup(text, 2 * LENGTH);
  REQUIRE(strstr(ended, wanted) == ended + LENGTH);
  text[2 * LENGTH - 1] = PICK('c', 'B');
  use(strcasestr(text, wanted) != NULL);  // expect: out-of-bounds
  free(ended);
  free(wanted);
  free(text);
}
