// status: 23
// Whatever renders a report is invisible to a program that watches its children and descriptors.
#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../Inputs/twin.h"

static volatile sig_atomic_t children_ended;

static void count(int number) { children_ended++; }

int main(void) {
  char local[4] = {0};
  signal(SIGCHLD, count);
  const int lowest_free = dup(2);
  close(lowest_free);
  use(local[opaque(3 + FAULT)]);  // expect: out-of-bounds
  REQUIRE(wait(NULL) == -1 && errno == ECHILD);
  REQUIRE(children_ended == 0);
  REQUIRE(dup(2) == lowest_free);
}
