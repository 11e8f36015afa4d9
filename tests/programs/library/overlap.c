// Copies whose source and destination share one byte or one character.
#define _GNU_SOURCE
#include <string.h>
#include <wchar.h>

#include "../Inputs/twin.h"

static char text[64];

static char* fresh(void) { return strcpy(text, "abc"); }

int main(void) {
  wchar_t wide[16] = L"abc";
  const long apart = opaque(4 - FAULT);
  memcpy(text + apart, text, 4);              // expect: bad-argument
  memcpy(text, text + apart, opaque(4));      // expect: bad-argument
  memcpy(text + 4 - FAULT, text, 4);          // expect: bad-argument
  mempcpy(text + apart, text, 4);             // expect: bad-argument
  strcpy(text + apart, fresh());              // expect: bad-argument
  stpcpy(text + apart, fresh());              // expect: bad-argument
  strncpy(text + apart, fresh(), 4);          // expect: bad-argument
  strcat(fresh(), PICK(text + 1, "bc"));      // expect: bad-argument
  strncat(fresh(), PICK(text + 1, "bc"), 2);  // expect: bad-argument
  wmemcpy(wide + apart, wide, 4);             // expect: bad-argument
}
