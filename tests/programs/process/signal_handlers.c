// plain: Inputs/plain_calls.c
// Handlers with locals, on the thread's stack and on alternate stacks of each storage class.
#include <signal.h>
#include <string.h>
#include <ucontext.h>

#include "../Inputs/frames.h"

enum { SIZE = 1 << 17 };

static int handled;

static void handler(int number, siginfo_t* information, void* context) {
  char local[40];
  memset(hidden(local), 1, sizeof local);
  handled += local[39] && information->si_signo == number;
  use(((ucontext_t*)context)->uc_mcontext.gregs[0]);
  require_clean_stack();
}

static void raise_on(char* stack) {
  REQUIRE(sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = SIZE}, NULL) == 0);
  raise(SIGUSR1);
  REQUIRE(sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0);
  for (int i = 0; i < SIZE; i++) *(char*)hidden(stack + i) = 0;
  memset(stack, 0, SIZE);
}

int main(void) {
  static char global[SIZE];
  char local[SIZE], *heap = malloc(SIZE);
  sigaction(SIGUSR1, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_ONSTACK}, NULL);
  raise(SIGUSR1);
  raise_on(global);
  raise_on(heap);
  raise_on(local);
  REQUIRE(handled == 4);
  free(heap);
}
