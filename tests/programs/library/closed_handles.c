// A stream is a block, and a call on one that is closed is not made.
#include <dirent.h>

#include "../Inputs/twin.h"

int main(void) {
  char line[8];
  FILE* stream = fopen("/dev/null", "r+");
  DIR* folder = opendir("/");
  if (FAULT) fclose(stream);
  if (FAULT) closedir(folder);
  fprintf(stream, "%ld", opaque(1));                    // expect: use-after-free
  REQUIRE(fgets(line, sizeof line, stream) == NULL);    // expect: use-after-free
  use(getc(stream));                                    // expect: use-after-free
  REQUIRE((readdir(folder) == NULL) == FAULT);          // expect: use-after-free
  REQUIRE(fclose(stream) == PICK(EOF, 0));              // expect: double-free
  closedir(folder);                                     // expect: double-free
  stream = fopen(PICK("/none/none", "/dev/null"), "w");
  fputs("text", stream);                                // expect: bad-argument
  fclose(stream);                                       // expect: bad-argument
  fflush(NULL);
}
