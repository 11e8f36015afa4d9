// flags: -fno-builtin
// The models apply when the compiler treats these as ordinary functions.
#include <string.h>

#include "../Inputs/twin.h"

int main(void) {
  char to[8];
  memset(to, 0, 8 + FAULT);                 // expect: out-of-bounds
  memcpy(to, "123456789", 8 + FAULT);       // expect: out-of-bounds
  strcpy(to, PICK("12345678", "1234567"));  // expect: out-of-bounds
}
