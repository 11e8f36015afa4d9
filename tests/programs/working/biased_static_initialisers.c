// Tables that are indexed from 1, from 'a' or from 1900, through pointers that the linker computes.
#include "../Inputs/twin.h"

static int before[500] = {1}, days[3] = {31, 28, 31}, letters[26] = {5}, years[200] = {6}, after[500] = {1};

int* by_month = days - 1;
static int* const by_letter = letters - 'a';
struct {
  const char* name;
  int* base;
} tables[] = {{"years", years - 1900}, {"beyond", days + 100}};
_Thread_local int* per_thread = days - 20;

int main(void) {
  hidden(before), hidden(after);
  REQUIRE(by_month[opaque(1)] == 31 && by_month[opaque(3)] == 31);
  REQUIRE(((int*)hidden(by_letter))['a'] == 5 && by_letter[opaque('z')] == 0);
  REQUIRE(tables[opaque(0)].base[1900] == 6 && tables[opaque(1)].base[-99] == 28);
  REQUIRE(per_thread[opaque(21)] == 28);
}
