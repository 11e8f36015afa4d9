// A copy that only overlaps has the result that was meant.
#include <string.h>

#include "../Inputs/twin.h"

int main(void) {
  char text[16] = "abcdefghijkl", same[16] = "abcdefghijkl";
  strncpy(text, hidden(PICK(text, same) + 4), opaque(5));  // expect: bad-argument
  REQUIRE(strcmp(text, "efghifghijkl") == 0);
}
