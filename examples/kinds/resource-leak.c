// flags: --belay-checks=strict
// The descriptor is never closed. The finding comes at exit, and stands on the call that opened it.
#include <fcntl.h>
#include <unistd.h>

int main(void) {
  int input = open("/dev/null", O_RDONLY);  // expect: resource-leak
  if (input < 0) return 1;
#ifdef MENDED
  close(input);
#endif
}
