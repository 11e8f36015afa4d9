// plain: Inputs/fill.c Inputs/writers.c
// Plain code writes each byte value, alone and in runs, through pointers that reach it in several ways.
#include "../Inputs/unset.h"
#include "../Inputs/writers.h"

void fill(unsigned char* to, int value, int length);

static void runs(int value, int length) {
  unsigned char local[320], *heap = malloc(320), *indirect = malloc(320), *theirs = allocate_filled(value, length);
  struct output output = {indirect + 11, length};
  fill(local + 13, value, length), fill(heap, value, length);
  produce(&output, value);
  test_each(local + 13, length), test_each(heap, length), test_each(indirect + 11, length), test_each(theirs, length);
  REQUIRE(memcmp(heap, local + 13, length) == 0 && fwrite(heap, 1, length, stdout) == length);
  free(heap), free(indirect), free(theirs);
}

int main(void) {
  static const int lengths[] = {1, 2, 3, 4, 7, 8, 9, 16, 33, 300};
  void (*volatile indirect)(unsigned char*, int) = set_byte;
  for (int value = 0; value < 256; value++) {
    for (int i = 0; i < 10; i++) runs(value, lengths[i]);

    unsigned char byte, through_pointer, later, *large = malloc(3 << 20);
    int number;
    remember(&later);
    set_byte(&byte, value), indirect(&through_pointer, value), set_byte(large + (2 << 20), value);
    set_int(&number, value * 0x01010101u);
    set_remembered(value);
    const unsigned char copy = byte;
    REQUIRE(copy == value && through_pointer == value && later == value && large[2 << 20] == value);
    REQUIRE(number == value * 0x01010101u);
    free(large);
  }
}
