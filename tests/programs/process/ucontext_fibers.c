// A fiber on a heap stack holds the only pointer to a block while suspended.
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

static ucontext_t scheduler, fiber;
static int* volatile mailbox;

static void producer(void) {
  char* scratch = malloc(32);
  int squares[4];
  for (int i = 0; i < 4; i++) {
    squares[i] = i * i;
    mailbox = &squares[i];
    swapcontext(&fiber, &scheduler);
  }
  mailbox = NULL;
  free(scratch);
}

int main(void) {
  enum { STACK = 256 * 1024 };
  char* stack = malloc(STACK);
  getcontext(&fiber);
  fiber.uc_stack.ss_sp = stack;
  fiber.uc_stack.ss_size = STACK;
  fiber.uc_link = &scheduler;
  makecontext(&fiber, producer, 0);
  int sum = 0;
  while (swapcontext(&scheduler, &fiber) == 0 && mailbox) sum += *mailbox;
  memset(stack, 0, STACK);  // the finished stack is ordinary memory again
  free(stack);
  return sum == 14 ? 0 : 1;
}
