// A number needs no terminator if something else ends it, and a character's class needs a character.
#include <ctype.h>

#include "../Inputs/twin.h"

int main(void) {
  const char digits[4] = {' ', '-', '1', PICK('2', ',')};
  use(atoi(digits));                          // expect: out-of-bounds
  const char padded[2] = {'0', '9'};
  use(PICK(atol(padded), strtol(padded, NULL, 0)));  // expect: out-of-bounds
  const char octal[2] = {'7', PICK('7', '8')}, hexadecimal[2] = {'a', PICK('F', 'g')};
  use(strtol(octal, NULL, 8));                // expect: out-of-bounds
  use(strtoul(hexadecimal, NULL, 16));        // expect: out-of-bounds
  use(isalpha(opaque(PICK(256, 255))));       // expect: bad-argument
  use((isspace)(opaque(PICK(-129, -128))));   // expect: bad-argument
  use(getenv(hidden("HOME")) != NULL && isdigit(EOF));
}
