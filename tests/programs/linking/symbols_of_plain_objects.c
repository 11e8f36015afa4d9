// flags: -fcommon
// plain: Inputs/symbols.c
// A plain object's definitions replace checked ones, and have no padding around them.
#include "../Inputs/twin.h"

int common_larger[2];
__attribute__((weak)) int weak_table[2] = {2};
extern int common_same[];

int main(void) {
  for (int i = 0; i < 40; i++) *(int*)hidden((int*)hidden(weak_table) + i) = i;
  for (int i = 0; i < 40; i++) *(int*)hidden((int*)hidden(common_larger) + i) = i;
  REQUIRE(common_same[opaque(3)] == 0 && ((int*)hidden(weak_table))[39] == 39);
}
