// status: 23
// A finding inside a handler that runs on a small alternate stack.
#include <signal.h>

#include "../Inputs/twin.h"

static char stack[32768], global[4];

static void handler(int number) {
  use(global[opaque(3 + FAULT)]);  // expect: out-of-bounds
}

int main(void) {
  REQUIRE(sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL) == 0);
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, NULL);
  raise(SIGUSR1);
}
