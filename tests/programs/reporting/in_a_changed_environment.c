// status: 23
// A report still has its line after the program has left its folder, emptied its environment and closed its input.
#include <signal.h>
#include <unistd.h>

#include "../Inputs/twin.h"

int main(void) {
  char local[4] = {0};
  REQUIRE(chdir("/") == 0 && clearenv() == 0);
  signal(SIGCHLD, SIG_IGN);
  close(0);
  close(1);
  use(local[opaque(3 + FAULT)]);  // expect: out-of-bounds
}
