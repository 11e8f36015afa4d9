// runs: apart
// status: 23
// A block is returned to a caller that never stores it.
#include "../Inputs/leaks.h"

#define DROP(result) PICK(result, free(result))

struct text {
  char* bytes;
  long length;
};

static char* waiting;

static NOINLINE char* through_a_local(void) {
  char* block = fresh();
  return block;
}

static char* take(void) {
  char* block = waiting;
  waiting = NULL;
  return block;
}

static struct text make_text(void) { return (struct text){fresh(), 10}; }

int main(void) {
  char* (*volatile maker)(void) = fresh;
  waiting = fresh();
  if (CHOSEN) DROP(malloc(8));                             // expect: leak
  if (CHOSEN) (void)DROP(calloc(2, 8));                    // expect: leak
  if (CHOSEN) DROP(strdup("copy"));                        // expect: leak
  if (CHOSEN) DROP(realpath("/", NULL));                   // expect: leak
  if (CHOSEN) DROP(through_a_local());                     // expect: leak
  if (CHOSEN) DROP(maker());                               // expect: leak
  if (CHOSEN) DROP(take());                                // expect: leak
  if (CHOSEN) DROP(fresh()), use(0);                       // expect: leak
  if (CHOSEN) PICK(make_text(), free(make_text().bytes));  // expect: leak
  if (CHOSEN && FAULT) use(through_a_local() != NULL);     // expect: leak
  if (CHOSEN && FAULT) use(through_a_local()[0]);          // expect: leak
  if (CHOSEN && FAULT) use(strlen(through_a_local()));     // expect: leak

  // Ignoring a pointer that is also held elsewhere is no fault.
  belay_check_leaks();
  char* held = fresh();
  strcat(held, "");
  hidden(held);
  SCAN();
  finish(held);
}
