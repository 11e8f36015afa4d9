// runs: apart
// A mask, a shift or a choice of lane hides only what it drops.
#include <emmintrin.h>

#include "../Inputs/unset.h"

int main(void) {
  unsigned word MEND(= 0), *heap = FRESH(sizeof *heap);
  char* text = FRESH(16);
  word |= 1;
  *heap &= ~0xf0u;
  memcpy(text, "ab,cd", 5);
  const __m128i chunk = _mm_loadu_si128((const __m128i*)text);
  const unsigned commas = _mm_movemask_epi8(_mm_cmpeq_epi8(chunk, _mm_set1_epi8(',')));
  REQUIRE((word & 1) && !(*heap & 0x30) && (commas & 0x1f) == 4);

  if (CHOSEN && (word & 2)) taken();                // expect: uninitialized
  if (CHOSEN && (word & 1u << opaque(9))) taken();  // expect: uninitialized
  if (CHOSEN && word >> 31) taken();                // expect: uninitialized
  if (CHOSEN && (*heap & 0x18)) taken();            // expect: uninitialized
  if (CHOSEN && (commas & 0x20)) taken();           // expect: uninitialized
  if (CHOSEN) use(_mm_extract_epi16(chunk, 7));     // expect: uninitialized
  free(heap), free(text);
}
