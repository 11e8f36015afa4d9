// plain: Inputs/writers.c
// Plain code sets a bit-field by rewriting its unit, which may change no bit at all.
#include "../Inputs/unset.h"
#include "../Inputs/writers.h"

int main(void) {
  for (int value = 0; value < 256; value++) {
    struct switches first, middle, shared, *last = malloc(sizeof *last);
    set_first(&first, value), set_middle(&middle, value), set_last(last, value);
    REQUIRE(first.first == (value & 1) && middle.middle == (value & 127) && last->last == value);

    shared.first = 1;
    set_middle(&shared, value);
    shared.wide = 9;
    const struct switches copy = shared;
    REQUIRE(copy.first && copy.middle == (value & 127) && copy.wide == 9);
    free(last);
  }
}
