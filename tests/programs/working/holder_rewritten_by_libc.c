// The C library, the kernel and a byte loop each give a holder the address that it had for an earlier life of a local.
#include <string.h>
#include <unistd.h>

#include "../Inputs/twin.h"

NOINLINE static void copy_bytes(volatile char* to, const char* from, size_t size) {
  while (size--) *to++ = *from++;
}

int main(void) {
  char *end, *rest, **kept = malloc(2 * sizeof *kept);
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  for (int round = 0; round < opaque(3); round++) {
    char text[16] = "12 34";
    REQUIRE(strtol(text, &end, 10) == 12 && *end == ' ');
    end += opaque(0);
    REQUIRE(*strtok_r(text, " ", &rest) == '1' && *rest == '3');
    rest += opaque(0);

    char* start = text;
    copy_bytes((char*)&kept[0], (char*)&start, sizeof start);
    REQUIRE(write(ends[1], &start, sizeof start) == 8 && read(ends[0], &kept[1], sizeof start) == 8);
    REQUIRE(*kept[0] == '1' && *kept[1] == '1');
    kept[0] = kept[1] = hidden(text);
  }
  free(kept);
}
