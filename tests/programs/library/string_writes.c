// Each str* function that writes, with no room for the last byte.
#include <string.h>

#include "../Inputs/twin.h"

int main(void) {
  char* to = malloc(8 - FAULT);
  const char* seven = hidden("1234567");
  strcpy(to, seven);            // expect: out-of-bounds
  strcpy(to, "1234567");        // expect: out-of-bounds
  stpcpy(to, seven);            // expect: out-of-bounds
  strncpy(to, "1", 8);          // expect: out-of-bounds
  stpncpy(to, "1", opaque(8));  // expect: out-of-bounds
  strcpy(to, "123");
  strcat(to, seven + 3);  // expect: out-of-bounds
  strcpy(to, "123");
  strncat(to, seven, 4);  // expect: out-of-bounds
  free(to);
}
