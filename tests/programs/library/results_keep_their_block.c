// A pointer that a library function returns belongs to the block of its argument.
#define _GNU_SOURCE
#include <string.h>

#include "../Inputs/twin.h"

int main(void) {
  char text[8] = "key=val", other[8] = "";
  use(strchr(text, '=')[4 + FAULT]);                   // expect: out-of-bounds
  use(strstr(text, "val")[FAULT * gap(text, other)]);  // expect: out-of-bounds
  use(*(char*)mempcpy(other, text, 7 + FAULT));        // expect: out-of-bounds
}
