// status: 23
// A child does not inherit its parent's findings, and has a status of its own.
#include <sys/wait.h>
#include <unistd.h>

#include "../Inputs/twin.h"

static char global[4];

static int status_of_child(long index) {
  int status;
  if (fork() == 0) {
    use(global[index]);  // expect: out-of-bounds
    _exit(0);
  }
  REQUIRE(wait(&status) > 0 && WIFEXITED(status));
  return WEXITSTATUS(status);
}

int main(void) {
  use(global[opaque(3 + FAULT)]);  // expect: out-of-bounds
  REQUIRE(status_of_child(0) == 0);
  REQUIRE(status_of_child(opaque(3 + FAULT)) == PICK(23, 0));
}
