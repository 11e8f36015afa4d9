// runs: apart
// Large blocks are unset from end to end, on pages that were touched and on pages that were not.
#include "../Inputs/unset.h"

enum { MB = 1 << 20 };

int main(void) {
  char *large = FRESH(3 * MB), *huge = FRESH(100 * MB), *zeroed = calloc(100, MB);
  memset(large + MB, 1, MB);
  huge[50 * MB] = 1;
  REQUIRE(large[MB] == 1 && large[2 * MB - 1] == 1 && huge[50 * MB] == 1 && zeroed[70 * MB] == 0);
  memcpy(zeroed, large, 3 * MB);
  REQUIRE(zeroed[MB] == 1 && zeroed[3 * MB] == 0);

  if (CHOSEN && large[0]) taken();            // expect: uninitialized
  if (CHOSEN && large[MB - 1]) taken();       // expect: uninitialized
  if (CHOSEN && large[2 * MB]) taken();       // expect: uninitialized
  if (CHOSEN && large[3 * MB - 1]) taken();   // expect: uninitialized
  if (CHOSEN && huge[0]) taken();             // expect: uninitialized
  if (CHOSEN && huge[50 * MB + 1]) taken();   // expect: uninitialized
  if (CHOSEN && huge[77 * MB]) taken();       // expect: uninitialized
  if (CHOSEN && huge[100 * MB - 1]) taken();  // expect: uninitialized
  if (CHOSEN && zeroed[3 * MB - 1]) taken();  // expect: uninitialized
  free(large), free(huge), free(zeroed);
}
