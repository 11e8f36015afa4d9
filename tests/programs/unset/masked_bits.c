// Bits that are masked, shifted or cut away do not count, whether the mask is a constant or not.
#include "../Inputs/unset.h"

NOINLINE static void put_bit(unsigned long* words, int at, int value) {
  if (value)
    words[at / 64] |= 1ul << at % 64;
  else
    words[at / 64] &= ~(1ul << at % 64);
}

NOINLINE static int get_bit(const unsigned long* words, int at) { return words[at / 64] >> at % 64 & 1; }

NOINLINE static void put_field(unsigned* word, unsigned mask, unsigned value) {
  *word = (*word & ~mask) | (value & mask);
}

int main(void) {
  unsigned long local[4], *heap = malloc(sizeof local);
  for (int at = 0; at < 256; at += 3) {
    put_bit(local, at, at & 1), put_bit(heap, at, at & 1);
    REQUIRE(get_bit(local, at) == (at & 1) && get_bit(heap, at) == (at & 1));
  }
  free(heap);

  for (int shift = 0; shift <= 24; shift++) {
    for (unsigned value = 0; value < 256; value++) {
      unsigned word;
      put_field(&word, 0xffu << shift, value << shift);
      REQUIRE((word >> shift & 0xff) == value);
    }
  }

  unsigned in_register, cleared, filled, accumulator;
  in_register = (in_register & ~0xf0u) | 0x50;
  cleared &= opaque(0);
  filled |= opaque(-1);
  for (int i = 0; i < 4; i++) accumulator = accumulator << 8 | 'a';
  REQUIRE((in_register & 0xf0) == 0x50 && cleared == 0 && filled == ~0u && accumulator == 0x61616161);

  char* text = malloc(8);
  memcpy(text, "abc", 3);
  unsigned long word;
  memcpy(&word, text, 8);
  REQUIRE((word & ((1ul << 8 * opaque(3)) - 1)) == 0x636261 && word << 40 == 0x636261ul << 40);
  REQUIRE((short)word == 0x6261 && __builtin_bswap64(word) >> 40 == 0x616263 && ((word ^ 0x20) & 0xff) == 'A');
  REQUIRE((~word & 0xff) == 0x9e && ((word + 1) & 0xff) == 'b' && __builtin_rotateleft64(word, 8) >> 8 << 56);
  free(text);
}
