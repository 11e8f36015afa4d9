// runs: apart
// Library functions that decide on the bytes they are given.
#include <wchar.h>

#include "../Inputs/unset.h"

int main(void) {
  char *text = malloc(16), out[64] = "";
  wchar_t wide[4];
  memcpy(text, "abc", 3);
  text[15] = 0;
  wide[0] = L'a', wide[3] = 0;
  MEND(text[3] = 0; memset(text + 4, 0, 11); wide[1] = 0;)

  if (CHOSEN) use(strlen(text));                        // expect: uninitialized
  if (CHOSEN) use(strnlen(text, 4));                    // expect: uninitialized
  if (CHOSEN) use(strcmp(text, "abcd"));                // expect: uninitialized
  if (CHOSEN) use(strncmp("abcd", text, 4));            // expect: uninitialized
  if (CHOSEN) use(strchr(text, 'z') != NULL);           // expect: uninitialized
  if (CHOSEN) use(strrchr(text, 'a') != NULL);          // expect: uninitialized
  if (CHOSEN) use(strstr(text, "zz") != NULL);          // expect: uninitialized
  if (CHOSEN) strcpy(out, text);                        // expect: uninitialized
  if (CHOSEN) strncpy(out, text, 8);                    // expect: uninitialized
  if (CHOSEN) strcat(out, text);                        // expect: uninitialized
  if (CHOSEN) free(hidden(strdup(text)));               // expect: uninitialized
  if (CHOSEN) use(memchr(text, 'z', 8) != NULL);        // expect: uninitialized
  if (CHOSEN) use(memcmp(text, "abcdefgh", 8));         // expect: uninitialized
  if (CHOSEN && memcmp("abcd", text, 4) == 0) taken();  // expect: uninitialized
  if (CHOSEN) use(wcslen(wide));                        // expect: uninitialized
  if (CHOSEN) strcat(text, "");                         // expect: uninitialized
  free(text);
}
