// A timer interrupts code that passes biased pointers and allocates, with a handler that passes its own.
#include <signal.h>
#include <sys/time.h>

#include "../Inputs/twin.h"

static volatile sig_atomic_t ticks;
static char* volatile held;

NOINLINE static char* shifted(char* pointer, long by) { return hidden(pointer + by); }

static void tick(int number) {
  char local[8] = {3};
  held = shifted(local + 500, 500);
  REQUIRE(held[-1000] == 3);
  ticks++;
}

int main(void) {
  signal(SIGALRM, tick);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
  while (ticks < 1000) {
    char* block = calloc(24, 1);
    REQUIRE(shifted(block - 64, -64)[128] == 0);
    free(block);
  }
  setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
}
