// Jump buffers, contexts and the kernel's signal frames are set, and a handler disturbs no call in progress.
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>
#include <ucontext.h>

#include "../Inputs/unset.h"

struct pair {
  int first, second;
};

static volatile sig_atomic_t signals;
static sigjmp_buf* back;

NOINLINE static struct pair relay(struct pair pair) { return pair; }

static void on_signal(int number, siginfo_t* info, void* context) {
  struct pair half;
  half.second = 1;
  REQUIRE(info->si_signo == number && relay(half).second == 1);
  use(((ucontext_t*)context)->uc_mcontext.gregs[3]);
  signals++;
}

NOINLINE static void jump(void) {
  char unset[512];
  hidden(unset);
  siglongjmp(*back, 7);
}

static void fiber(int argument) {
  int own[4];
  own[opaque(1)] = argument;
  REQUIRE(own[1] == 5);
}

int main(void) {
  sigjmp_buf buffer;
  volatile int set_between;
  back = &buffer;
  if (sigsetjmp(buffer, 1) == 0) set_between = 1, jump();
  REQUIRE(set_between == 1);

  ucontext_t here, there;
  getcontext(&there);
  there.uc_stack.ss_sp = malloc(1 << 18), there.uc_stack.ss_size = 1 << 18, there.uc_link = &here;
  makecontext(&there, (void (*)(void))fiber, 1, 5);
  REQUIRE(swapcontext(&here, &there) == 0);
  free(there.uc_stack.ss_sp);

  stack_t stack = {.ss_sp = malloc(1 << 18), .ss_size = 1 << 18};
  struct sigaction action;
  action.sa_sigaction = on_signal, action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigemptyset(&action.sa_mask);
  REQUIRE(sigaltstack(&stack, NULL) == 0 && sigaction(SIGALRM, &action, NULL) == 0);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
  while (signals < 500) {
    struct pair half;
    half.first = 1;
    REQUIRE(relay(half).first == 1);
  }
  setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
  sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
  free(stack.ss_sp);
}
