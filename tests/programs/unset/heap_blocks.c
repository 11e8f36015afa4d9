// runs: apart
// A block from each allocator starts unset to its last byte, even where it takes the place of a set one.
#include <malloc.h>

#include "../Inputs/unset.h"

static unsigned char* mend(void* block, size_t size) { return FAULT ? block : memset(block, 0, size); }

int main(void) {
  for (int i = 0; i < 5000; i++) free(hidden(memset(malloc(40), 1, 40)));
  void* out;
  REQUIRE(posix_memalign(&out, 64, 100) == 0);
  unsigned char *one = FRESH(1), *odd = FRESH(13), *reused = FRESH(40), *page = FRESH(5000), *zeroed = calloc(40, 1);
  unsigned char *posix = mend(out, 100), *aligned = mend(aligned_alloc(32, 64), 64);
  unsigned char *old_style = mend(memalign(128, 10), 10), *from_null = mend(realloc(NULL, 24), 24);
  test_each(zeroed, 40);
  odd[11] = 1;
  REQUIRE(odd[11] == 1);

  if (CHOSEN && *one) taken();          // expect: uninitialized
  if (CHOSEN && odd[10]) taken();       // expect: uninitialized
  if (CHOSEN && odd[12]) taken();       // expect: uninitialized
  if (CHOSEN && reused[0]) taken();     // expect: uninitialized
  if (CHOSEN && page[4999]) taken();    // expect: uninitialized
  if (CHOSEN && posix[99]) taken();     // expect: uninitialized
  if (CHOSEN && aligned[32]) taken();   // expect: uninitialized
  if (CHOSEN && old_style[9]) taken();  // expect: uninitialized
  if (CHOSEN && from_null[0]) taken();  // expect: uninitialized
  free(one), free(odd), free(reused), free(page), free(zeroed);
  free(posix), free(aligned), free(old_style), free(from_null);
}
