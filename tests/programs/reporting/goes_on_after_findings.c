// status: 23
// Faults of several kinds in one run, after which the program still computes, and keeps its errno.
#include <errno.h>
#include <string.h>

#include "../Inputs/twin.h"

int main(void) {
  char* text = strdup("abc");
  errno = EDOM;
  use(text[3 + FAULT]);  // expect: out-of-bounds
  REQUIRE(errno == EDOM && strcmp(text, "abc") == 0);
  free(text + FAULT);  // expect: invalid-free
  if (FAULT) free(text);
  use(PICK(text, "a")[0]);  // expect: use-after-free
  free(PICK(text, NULL));   // expect: double-free
}
