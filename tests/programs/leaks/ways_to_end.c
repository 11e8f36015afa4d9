// runs: apart
// status: 23
// However the program ends, a loss just before the end is settled, and what live locals hold is no leak.
#include <pthread.h>
#include <unistd.h>

#include "../Inputs/leaks.h"

static char *lost, *lost_by_the_handler;

static void handler(void) {
  FORGET(free(lost_by_the_handler)), lost_by_the_handler = NULL;  // expect: leak
}

// The twin passes through every step.
#define END(...) (FAULT ? (void)(__VA_ARGS__) : (void)(lost = fresh()))

int main(void) {
  lost = fresh();
  lost_by_the_handler = fresh();
  atexit(handler);
  if (CHOSEN) MEND(free(lost)), lost = NULL, END(pthread_exit(NULL));  // expect: leak

  char* held = fresh();
  if (CHOSEN) MEND(free(lost)), lost = NULL, END(exit(0));        // expect: leak
  if (CHOSEN) MEND(free(lost)), lost = NULL, END(_exit(0));       // expect: leak
  if (CHOSEN) MEND(free(lost)), lost = NULL, END(_Exit(0));       // expect: leak
  if (CHOSEN) MEND(free(lost)), lost = NULL, END(quick_exit(0));  // expect: leak
  return FORGET(free(held)), 0;                                   // expect: leak
}
