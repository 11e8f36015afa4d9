// Vectors hold unset lanes that are masked off, shuffled away or never extracted.
#include <immintrin.h>

#include "../Inputs/unset.h"

typedef int four_ints __attribute__((vector_size(16)));

static unsigned matches(const char* text, char wanted) {
  return _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128((const __m128i*)text), _mm_set1_epi8(wanted))) & 0x1f;
}

NOINLINE static __m128 doubled(__m128 lanes) { return _mm_add_ps(lanes, lanes); }

static void sse2(const char* text) {
  REQUIRE(matches(text, ',') == 4 && matches(text, 'z') == 0);
  const __m128i chunk = _mm_loadu_si128((const __m128i*)text), zero = _mm_setzero_si128();
  const unsigned commas = _mm_movemask_epi8(_mm_cmpeq_epi8(chunk, _mm_set1_epi8(',')));
  REQUIRE((commas & ((1u << opaque(5)) - 1)) == 4);
  REQUIRE(commas != 0 && __builtin_ctz(commas) == 2);  // A set bit decides both before any unset one can.
  const __m128i kept = _mm_and_si128(chunk, _mm_set_epi32(0, 0, 0, -1));
  REQUIRE(_mm_movemask_epi8(_mm_cmpeq_epi8(kept, zero)) == 0xfff0);
  REQUIRE(_mm_cvtsi128_si32(_mm_sad_epu8(kept, zero)) == 'a' + 'b' + ',' + 'c');
  REQUIRE(_mm_extract_epi16(_mm_unpacklo_epi8(chunk, zero), 4) == 'd');
  REQUIRE(_mm_extract_epi16(_mm_shuffle_epi32(chunk, 0), 6) == 0x6261);
  REQUIRE(_mm_extract_epi16(_mm_slli_si128(chunk, 12), 6) == 0x6261);
  REQUIRE(_mm_extract_epi16(_mm_srli_epi16(chunk, 8), 0) == 'b');
  REQUIRE(_mm_extract_epi16(_mm_packus_epi16(_mm_unpacklo_epi8(chunk, zero), chunk), 0) == 0x6261);
  REQUIRE((_mm_cvtsi128_si32(_mm_min_epu8(chunk, _mm_set1_epi8('a'))) & 0xffff) == 0x6161);

  float point[4], out[4];
  point[0] = 1, point[1] = 2, point[2] = 3;
  _mm_storeu_ps(out, _mm_mul_ps(doubled(_mm_loadu_ps(point)), _mm_set1_ps(2)));
  REQUIRE(out[0] == 4 && out[2] == 12);

  four_ints built;
  built[0] = 1, built[opaque(2)] = 3;
  built += built;
  REQUIRE(built[0] == 2 && built[opaque(2)] == 6);
}

__attribute__((target("avx2"))) static void avx2(const char* text) {
  const __m256i chunk = _mm256_loadu_si256((const __m256i*)text);
  REQUIRE((_mm256_movemask_epi8(_mm256_cmpeq_epi8(chunk, _mm256_set1_epi8(','))) & 0x1f) == 4);
  REQUIRE(_mm256_extract_epi8(_mm256_shuffle_epi8(chunk, _mm256_set1_epi8(opaque(1))), 9) == 'b');
  const __m256i first = _mm256_set_epi32(0, 0, 0, 0, 0, 0, 0, opaque(-1));
  REQUIRE(_mm256_extract_epi32(_mm256_blendv_epi8(_mm256_setzero_si256(), chunk, first), 5) == 0);
  int stored[8];
  _mm256_maskstore_epi32(stored, first, chunk);
  REQUIRE(stored[0] == 0x632c6261 && _mm256_extract_epi32(_mm256_maskload_epi32(stored, first), 3) == 0);
}

int main(void) {
  char* text = malloc(32);
  memcpy(text, "ab,cd", 5);
  sse2(text);
  if (__builtin_cpu_supports("avx2")) avx2(text);
  free(text);
}
