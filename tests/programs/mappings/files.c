// The tail of a file's last page may be read, and nothing reads the pages that it does not have.
#define _GNU_SOURCE
#include <belay/belay.h>
#include <string.h>
#include <unistd.h>

#include "../Inputs/mapped.h"

int main(void) {
  const int file = memfd_create("text", 0);
  REQUIRE(write(file, "some text", 9) == 9);
  char* text = map_at(NULL, 9, READ_WRITE, MAP_PRIVATE, file);
  char copy[64];
  REQUIRE(strlen(text) == 9 && strchr(text, '!') == NULL && strcmp(text, "some text") == 0);
  REQUIRE(strcmp(strcpy(copy, text), "some text") == 0);
  memcpy(copy, text, opaque(sizeof copy));
  REQUIRE(copy[63] == 0 && strstr(text, "none") == NULL);
  use(text[opaque(PAGE - 1)]);
  if (FAULT) memcpy(copy, text + PAGE - 1, opaque(2));  // expect: out-of-bounds

  for (int flags = MAP_SHARED; flags <= MAP_PRIVATE; flags++) {
    void** longer = (void**)map_at(NULL, 64 * PAGE, READ_WRITE, flags, file);
    longer[2] = malloc(10);
    REQUIRE(madvise((char*)longer + PAGE, PAGE, MADV_NORMAL) == 0);
  }
  for (int round = 0; round < 200; round++) free(hidden(malloc(100000)));
  REQUIRE(belay_check_leaks() == 0);
}
