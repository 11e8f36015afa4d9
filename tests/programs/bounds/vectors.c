// Vector loads and stores whose last lane is outside the block.
#include <emmintrin.h>

#include "../Inputs/twin.h"

typedef int lanes __attribute__((vector_size(32), aligned(1), may_alias));

int main(void) {
  char* block = calloc(48, 1);
  __m128i loaded = _mm_loadu_si128((const __m128i*)(block + 32 + FAULT));  // expect: out-of-bounds
  _mm_storeu_si128((__m128i*)(block + 32 + FAULT), loaded);                // expect: out-of-bounds
  lanes wide = *(lanes*)(block + 16 + FAULT);                              // expect: out-of-bounds
  *(lanes*)(block + 16 + FAULT) = wide;                                    // expect: out-of-bounds
  free(block);
}
