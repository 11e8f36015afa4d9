// runs: apart
// One unset byte, at either end or in the middle, makes a whole number unset.
#include "../Inputs/unset.h"

/// A block whose bytes are all set but one.
static void* all_but(int size, int hole) {
  char* block = FRESH(size);
  for (int i = 0; i < size; i++)
    if (i != hole) block[i] = 0;
  return block;
}

int main(void) {
  short *low16 = all_but(2, 0), *high16 = all_but(2, 1);
  int *low32 = all_but(4, 0), *high32 = all_but(4, 3);
  long *low64 = all_but(8, 0), *middle64 = all_but(8, 4), *high64 = all_but(8, 7);
  __int128 *low128 = all_but(16, 0), *high128 = all_but(16, 15);
  union {
    long whole;
    int halves[2];
  } low MEND(= {0}), high MEND(= {0});
  low.halves[1] = high.halves[0] = 0;
  REQUIRE((char)*high32 == 0 && (*high64 & 0xffffffff) == 0 && *low64 >> 8 == 0 && (long)*high128 == 0);

  if (CHOSEN) use(*low16);          // expect: uninitialized
  if (CHOSEN) use(*high16);         // expect: uninitialized
  if (CHOSEN) use(*low32);          // expect: uninitialized
  if (CHOSEN) use(*high32);         // expect: uninitialized
  if (CHOSEN) use(*low64);          // expect: uninitialized
  if (CHOSEN) use(*middle64);       // expect: uninitialized
  if (CHOSEN) use(*high64);         // expect: uninitialized
  if (CHOSEN && *low128) taken();   // expect: uninitialized
  if (CHOSEN && *high128) taken();  // expect: uninitialized
  if (CHOSEN) use(low.whole);       // expect: uninitialized
  if (CHOSEN) use(high.whole);      // expect: uninitialized
  free(low16), free(high16), free(low32), free(high32), free(low64), free(middle64), free(high64);
  free(low128), free(high128);
}
