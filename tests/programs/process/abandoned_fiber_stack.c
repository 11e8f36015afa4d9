// A fiber never finishes, and its stack is then used as ordinary memory.
#include <ucontext.h>

#include "../Inputs/twin.h"

static ucontext_t scheduler, fiber;

NOINLINE static void peek(const long* at) { use(at[0] + at[1]); }

static void body(void) {
  char buffer[41] = {0};
  hidden(buffer);
  swapcontext(&fiber, &scheduler);
}

int main(void) {
  enum { WORDS = 8192 };
  long* stack = calloc(WORDS, sizeof *stack);
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = WORDS * sizeof *stack};
  makecontext(&fiber, body, 0);
  swapcontext(&scheduler, &fiber);
  for (int i = 0; i + 1 < WORDS; i++) peek(hidden(stack + i));
  free(stack);
}
