// runs: apart
// Copies of any size, alignment and direction move the state byte for byte.
#include "../Inputs/unset.h"

static char global[64];

/// Sets every byte of 64 but the one at 21.
static char* holed(void) {
  char* block = FRESH(64);
  memset(block, 1, 21);
  memset(block + 22, 1, 42);
  return block;
}

static void set_except(const char* block, int hole) { test_each(block, hole), test_each(block + hole + 1, 63 - hole); }

int main(void) {
  char *source = holed(), *up = holed(), *down = holed(), *covered = holed();
  char fixed[64], shifted[64] = {0}, by_loop[64], by_pointer[64];
  void* (*volatile copier)(void*, const void*, size_t) = memcpy;
  int word;
  memcpy(fixed, source, 64);
  memcpy(shifted + 3, source, opaque(50));
  memcpy(global, fixed, sizeof global);
  memcpy(&word, source + 20, sizeof word);
  memmove(up + 5, up, opaque(59));
  memmove(down, down + 5, 59);
  for (int i = 0; i < 64; i++) by_loop[i] = source[i];
  copier(by_pointer, source, 64);
  memcpy(covered + 20, "set", 3);
  set_except(fixed, 21), set_except(shifted, 24), set_except(global, 21), set_except(by_loop, 21);
  set_except(up, 26), set_except(down, 16), set_except(by_pointer, 21), test_each(covered, 64);

  if (CHOSEN && fixed[21]) taken();    // expect: uninitialized
  if (CHOSEN && shifted[24]) taken();  // expect: uninitialized
  if (CHOSEN && global[21]) taken();   // expect: uninitialized
  if (CHOSEN) use(word);               // expect: uninitialized
  if (CHOSEN && up[26]) taken();       // expect: uninitialized
  if (CHOSEN && down[16]) taken();     // expect: uninitialized
  if (CHOSEN && by_loop[21]) taken();  // expect: uninitialized
  free(source), free(up), free(down), free(covered);
}
