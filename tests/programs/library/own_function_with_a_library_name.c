// flags: -fno-builtin
// A program's own static function is not the library's, whatever its name.
#include "../Inputs/twin.h"

static long strlen(const char* counted) { return counted[0]; }
static int memchr(int first, int second) { return first + second; }

int main(void) {
  const char counted[3] = {2, 'a', 'b'};
  REQUIRE(strlen(hidden(counted)) == 2 && memchr(opaque(1), 2) == 3);
}
