// Suspended fibers hold blocks, as does the stack that a fiber or a signal handler has left for its own, and a
// frame that longjmp returns to.
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "../Inputs/leaks.h"

enum { FIBERS = 4, STACK = 256 << 10 };

static ucontext_t scheduler, fibers[FIBERS];
static char global_stack[STACK], signal_stack[STACK];
static jmp_buf recovery;

static void fiber(int index) {
  char* block = fresh();
  SCAN();
  swapcontext(&fibers[index], &scheduler);
  SCAN();
  finish(block);
}

static NOINLINE void resume(int index) {
  char* block = fresh();
  swapcontext(&scheduler, &fibers[index]);
  finish(block);
}

static void run_fibers(void) {
  char local_stack[STACK];
  char* stacks[FIBERS] = {malloc(STACK), global_stack, local_stack,
                          mmap(NULL, STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)};
  for (int i = 0; i < FIBERS; i++) {
    getcontext(&fibers[i]);
    fibers[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = STACK};
    fibers[i].uc_link = &scheduler;
    makecontext(&fibers[i], (void (*)(void))fiber, 1, i);
    resume(i);
  }
  SCAN();
  idle();
  for (int i = 0; i < FIBERS; i++) resume(i);
  free(stacks[0]);
}

static void on_signal(int signal) { idle(); }

static void handle_a_signal(void) {
  REQUIRE(sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = STACK}, NULL) == 0);
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_ONSTACK}, NULL);
  char* block = fresh();
  raise(SIGUSR1);
  finish(block);
}

static NOINLINE void fail(char* borrowed) {
  SCAN();
  longjmp(recovery, 1);
}

static void recover(void) {
  char *before = fresh(), *volatile after = NULL;
  if (!setjmp(recovery)) fail(after = fresh());
  SCAN();
  finish(before);
  finish(after);
}

int main(void) {
  run_fibers();
  handle_a_signal();
  recover();
}
