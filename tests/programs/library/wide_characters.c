// The wcs* and wmem* functions count in wide characters.
#define _GNU_SOURCE
#include <wchar.h>

#include "../Inputs/twin.h"

int main(void) {
  wchar_t *text = calloc(5 - FAULT, sizeof *text), out[256] = L"", *rest;
  const wchar_t* longer = hidden(L"aaaaaaaa");
  wmemset(text, L'a', 4);
  use(wcslen(text));                  // expect: out-of-bounds
  use(wcsnlen(text, 5));              // expect: out-of-bounds
  use(wcscmp(text, longer));          // expect: out-of-bounds
  use(wcsncmp(longer, text, 5));      // expect: out-of-bounds
  use(wcscasecmp(text, longer));      // expect: out-of-bounds
  hidden(wcschr(text, L'z'));         // expect: out-of-bounds
  hidden(wcsrchr(text, L'a'));        // expect: out-of-bounds
  hidden(wcsstr(text, L"zz"));        // expect: out-of-bounds
  use(wcsspn(text, L"ab"));           // expect: out-of-bounds
  free(wcsdup(text));                 // expect: out-of-bounds
  hidden(wcstok(text, L",", &rest));  // expect: out-of-bounds
  use(wmemcmp(text, longer, 5));      // expect: out-of-bounds
  hidden(wmemchr(text, L'z', 5));     // expect: out-of-bounds
  wmemcpy(out, text, 5);              // expect: out-of-bounds

  wmemcpy(text, longer, 5);   // expect: out-of-bounds
  wmemmove(text, longer, 5);  // expect: out-of-bounds
  wmempcpy(text, longer, 5);  // expect: out-of-bounds
  wmemset(text, 0, 5);        // expect: out-of-bounds
  wcscpy(text, longer + 4);   // expect: out-of-bounds
  wcpcpy(text, longer + 4);   // expect: out-of-bounds
  wcsncpy(text, L"a", 5);     // expect: out-of-bounds
  wcscpy(text, L"aa");
  wcscat(text, L"aa");  // expect: out-of-bounds
  wcscpy(text, L"aa");
  wcsncat(text, longer, 2);  // expect: out-of-bounds
  free(text);
}
