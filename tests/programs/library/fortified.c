// flags: -D_FORTIFY_SOURCE=2
// runs: apart
// Fortified headers send these calls to other functions, which would abort with no report.
#define _GNU_SOURCE
#include <string.h>
#include <wchar.h>

#include "../Inputs/twin.h"

int main(void) {
  char to[8] = "";
  wchar_t wide[8];
  const char* from = hidden(PICK("12345678", "1234567"));
  const size_t size = opaque(8 + FAULT);
  if (CHOSEN) strcat(to, from);         // expect: out-of-bounds
  if (CHOSEN) memcpy(to, from, size);   // expect: out-of-bounds
  if (CHOSEN) memmove(to, from, size);  // expect: out-of-bounds
  if (CHOSEN) mempcpy(to, from, size);  // expect: out-of-bounds
  if (CHOSEN) memset(to, 0, size);      // expect: out-of-bounds
  if (CHOSEN) strcpy(to, from);         // expect: out-of-bounds
  if (CHOSEN) stpcpy(to, from);         // expect: out-of-bounds
  if (CHOSEN) strncpy(to, from, size);  // expect: out-of-bounds
  if (CHOSEN) wmemset(wide, 0, size);   // expect: out-of-bounds
}
