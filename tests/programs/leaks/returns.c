// runs: apart
// status: 23
// Of a function's several returns, the finding stands on the one that was taken.
#include "../Inputs/leaks.h"

static int parse(int input) {
  char* buffer = fresh();
  if (input == 0) return FORGET(free(buffer)), -1;  // expect: leak
  if (input == 1) return FORGET(free(buffer)), -1;  // expect: leak
  for (int i = 0; i < 3; i++)
    switch (input + i) {
      case 4: return FORGET(free(buffer)), -2;  // expect: leak
    }
  return FORGET(free(buffer)), 0;  // expect: leak
}

static char* keep_one_of_two(void) {
  char *kept = fresh(), *scratch = fresh();
  return FORGET(free(scratch)), kept;  // expect: leak
}

static int second_allocation_fails(char** out) {
  char* first = fresh();
  char* second = hidden(NULL);
  if (!second) return FORGET(free(first)), -1;  // expect: leak
  *out = first;
  return 0;
}

static int descend(int depth) {
  char* block = fresh();
  if (depth == 0) return FORGET(free(block)), 0;  // expect: leak
  const int below = descend(depth - 1);
  free(block);
  return below + 1;
}

static NOINLINE int next_step(int number) { return opaque(number); }

static NOINLINE int ends_in_a_call(void) {
  char* block = fresh();
  return FORGET(free(block)), next_step(1);  // expect: leak
}

int main(void) {
  char* unused;
  use(parse(opaque(0)) + parse(opaque(1)) + parse(opaque(2)) + parse(opaque(9)));
  finish(keep_one_of_two());
  use(second_allocation_fails(&unused) + descend(opaque(50)) + ends_in_a_call());
}
