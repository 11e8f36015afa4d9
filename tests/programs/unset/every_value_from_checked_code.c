// No value that the program stores is mistaken for an unset one, nor is a copy of it.
#include "../Inputs/unset.h"

struct fields {
  unsigned char low : 3, high : 5;
};

int main(void) {
  for (int value = 0; value < 256; value++) {
    unsigned char stored[24], filled[24], copied[24], *heap = malloc(24);
    for (int i = 0; i < 24; i++) stored[i] = value;
    memset(filled, value, opaque(24));
    memcpy(heap, stored, 24);
    heap = realloc(heap, 500);
    memmove(copied, heap, opaque(24));
    test_each(stored, 24), test_each(filled, 24), test_each(heap, 24), test_each(copied, 24);
    REQUIRE(memcmp(copied, filled, 24) == 0 && fwrite(heap, 1, 24, stdout) == 24);

    long word, *atomic = malloc(sizeof *atomic);
    struct fields fields;
    memcpy(&word, filled, sizeof word);
    __atomic_store_n(atomic, word, __ATOMIC_RELEASE);
    fields.low = value, fields.high = value >> 3;
    REQUIRE(word == *atomic && (fields.high << 3 | fields.low) == value);
    int product;
    REQUIRE(!__builtin_mul_overflow(value, 0x10101, &product) && (product & 0xff) == value);
    free(heap), free(atomic);
  }
}
