// Faults that an optimiser would delete, because nothing depends on them or because they are undefined.
#include <string.h>

#include "../Inputs/twin.h"

static const int primes[4] = {2, 3, 5, 7};
static int never_read[4];

static void unused_local(void) {
  int values[4];
  values[3 + FAULT] = 1;  // expect: out-of-bounds
}

static void unused_value(void) {
  int* values = calloc(4, sizeof *values);
  int ignored = values[3 + FAULT];  // expect: out-of-bounds
  free(values);
}

static void unused_fill(void) {
  char secret[9];
  memset(secret, 0, sizeof secret + FAULT);  // expect: out-of-bounds
}

static int folded_loop(void) {
  int sum = 0;
  for (int i = 0; i < 4 + FAULT; i++) sum += primes[i] & 1;  // expect: out-of-bounds
  return sum;
}

static void unused_block(void) {
  int* value = malloc(sizeof *value);
  if (FAULT) free(value);
  *value = 1;   // expect: use-after-free
  free(value);  // expect: double-free
}

int main(void) {
  unused_local();
  unused_value();
  unused_fill();
  folded_loop();
  unused_block();
  never_read[3 + FAULT] = 1;  // expect: out-of-bounds
}
