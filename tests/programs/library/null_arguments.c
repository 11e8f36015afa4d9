// runs: apart
// Null where a library function needs a buffer or a string.
#include <string.h>
#include <wchar.h>

#include "../Inputs/twin.h"

int main(void) {
  wchar_t room[8] = L"";
  char other[8] = "abc", *null = hidden(PICK(NULL, room));
  if (CHOSEN) use(wcslen((wchar_t*)null));          // expect: bad-argument
  if (CHOSEN) use(strlen(null));                    // expect: bad-argument
  if (CHOSEN) use(strcmp(other, null));             // expect: bad-argument
  if (CHOSEN) hidden(strchr(null, 'a'));            // expect: bad-argument
  if (CHOSEN) free(strdup(null));                   // expect: bad-argument
  if (CHOSEN) use(memcmp(null, other, opaque(2)));  // expect: bad-argument
  if (CHOSEN) strcpy(null, other);                  // expect: bad-argument
  if (CHOSEN) memcpy(null, other, opaque(4));       // expect: bad-argument
  if (CHOSEN) memcpy(other, null, 4);               // expect: bad-argument
  if (CHOSEN) memset(null, 0, 4);                   // expect: bad-argument
}
