// runs: apart
// Arrays, structs, variable-length arrays, alloca, and an out-parameter that a failed call left alone.
#include <alloca.h>

#include "../Inputs/unset.h"

struct box {
  int width, height;
};

NOINLINE static int parse(const char* text, int* number) {
  if (*text < '0' || *text > '9') return 0;
  *number = *text - '0';
  return 1;
}

int main(void) {
  const long count = opaque(9);
  int array[9] MEND(= {0}), grid[3][3] MEND(= {0}), variable[count], *stacked = alloca(count * sizeof(int)), parsed;
  char large[200000] MEND(= {0});
  volatile int shaky MEND(= 0);
  struct box box MEND(= {0}), boxes[4] MEND(= {0});
  for (int i = 0; i < count - FAULT; i++) array[i] = variable[i] = stacked[i] = i;
  box.width = boxes[2].width = grid[1][1] = large[100000] = 1;
  parse(PICK("x", "4"), &parsed);
  REQUIRE(array[7] + variable[7] + stacked[7] == 21 && box.width && boxes[2].width && grid[1][1] && large[100000]);

  if (CHOSEN && array[8]) taken();                 // expect: uninitialized
  if (CHOSEN && array[count - 1]) taken();         // expect: uninitialized
  if (CHOSEN && grid[1][2]) taken();               // expect: uninitialized
  if (CHOSEN && variable[8]) taken();              // expect: uninitialized
  if (CHOSEN && stacked[8]) taken();               // expect: uninitialized
  if (CHOSEN && large[opaque(199999)]) taken();    // expect: uninitialized
  if (CHOSEN && shaky) taken();                    // expect: uninitialized
  if (CHOSEN && box.height) taken();               // expect: uninitialized
  if (CHOSEN && boxes[opaque(2)].height) taken();  // expect: uninitialized
  if (CHOSEN && parsed) taken();                   // expect: uninitialized
}
