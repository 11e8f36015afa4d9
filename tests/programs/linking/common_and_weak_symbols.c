// flags: -fcommon
// with: Inputs/symbols.c
// The definition that the linker chooses sets the size.
#include "../Inputs/twin.h"

int common_same[4];
int common_larger[2];
__attribute__((weak)) int weak_table[2] = {2};
__attribute__((weak)) extern int absent[4];

int original[4] = {1, 2, 3, 4};
extern int another_name[4] __attribute__((alias("original")));

int main(void) {
  REQUIRE(((int*)hidden(common_same))[3] == 0 && ((int*)hidden(common_larger))[39] == 0);
  REQUIRE(((int*)hidden(weak_table))[0] == 1 && ((int*)hidden(weak_table))[39] == 0);
  REQUIRE(hidden(absent) == NULL);
  REQUIRE(hidden(another_name) == original && another_name[opaque(3)] == 4);
}
