// flags: -D_GNU_SOURCE
// A search may end at its match, however long and repetitive the text. A naive check of these would take hours.
#include <string.h>

#include "../Inputs/twin.h"

enum { LENGTH = 2000000 };

// The text has no terminator, and ends with what stops each call.
static void stop_at_the_end(size_t size) {
  char* text = memset(malloc(size), 'a', size);
  char* twin = memset(malloc(size), 'A', size);
  char* half_set = memset(malloc(2 * size), 'a', size);
  text[size - 1] = 'b';
  REQUIRE(strchr(text, 'b') == text + size - 1 && strstr(text, "aab") == text + size - 3);
  REQUIRE(strspn(text, "ac") == size - 1 && strcspn(text, "cb") == size - 1);
  REQUIRE(strcasecmp(text, twin) > 0 && strcmp(half_set, text) < 0);
  free(half_set);
  free(twin);
  free(text);
}

int main(void) {
  for (size_t size = 3; size < 9000; size += size < 1100 ? 1 : 61) stop_at_the_end(size);
  char* left = memset(malloc(20000), 'a', 10000);
  char* right = memset(malloc(20000), 'a', 20000);
  left[9999] = PICK('a', 'b');
  use(memcmp(left, right, 20000) == 0);  // expect: uninitialized
  free(right);
  free(left);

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
