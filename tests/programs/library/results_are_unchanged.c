// Checked calls return and write what the library's do.
#define _GNU_SOURCE
#include <errno.h>
#include <string.h>
#include <wchar.h>

#include "../Inputs/twin.h"

int main(void) {
  char *text = strdup("one,two;;three"), out[15], *rest;
  errno = EDOM;
  REQUIRE(stpcpy(out, text) == out + 14 && mempcpy(out, text, opaque(3)) == out + 3);
  REQUIRE(strchr(text, 0) == text + 14 && strrchr(text, ';') == text + 8 && !strchr(text, 'z'));
  REQUIRE(strstr(text, "two") == text + 4 && strstr(text, hidden("")) == text);
  REQUIRE(memmem(text, 15, ";;", 2) == text + 7 && memrchr(text, 'o', 15) == text + 6);
  REQUIRE(strspn(text, "neo") == 3 && strcspn(text, ";") == 7 && strpbrk(text, ";,") == text + 3);
  REQUIRE(strcmp(hidden("\xff"), hidden("a")) > 0 && memcmp(hidden("a"), hidden("\xff"), 1) < 0);
  REQUIRE(strncpy(out, hidden("ab"), 5) == out && memcmp(out, "ab\0\0\0w", 6) == 0);
  REQUIRE(strtok(text, ",;") == text && strtok(NULL, ",;") == text + 4);
  REQUIRE(strtok(NULL, ",;") == text + 9 && !strtok(NULL, ",;"));
  strcpy(text, "a b");
  REQUIRE(strtok_r(text, " ", &rest) == text && strtok_r(NULL, " ", &rest) == text + 2 && !strtok_r(NULL, " ", &rest));
  rest = strcpy(text, "a b");
  REQUIRE(strsep(&rest, " ") == text && strsep(&rest, " ") == text + 2 && !strsep(&rest, " "));
  wchar_t wide[4] = L"a";
  REQUIRE(wcscat(wide, hidden(L"bc")) == wide && wcslen(wide) == 3 && wcsrchr(wide, L'c') == wide + 2);
  REQUIRE(errno == EDOM);
  free(text);
}
