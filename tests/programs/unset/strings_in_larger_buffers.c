// String functions are judged by the bytes that they need, and set the bytes that they write.
#include "../Inputs/unset.h"

int main(void) {
  char *text = malloc(64), copy[64], padded[16], unended[16];
  strcpy(text, "abc");
  strcat(text, "def");
  strncat(text, "ghijk", 2);
  REQUIRE(strlen(text) == 8 && strnlen(text, 64) == 8 && strcmp(text, "abcdefgh") == 0);
  REQUIRE(strncmp(text, "abcdefgh", 64) == 0 && !strchr(text, 'z') && strrchr(text, 'a') && strstr(text, "gh"));
  REQUIRE(memchr(text, 'h', 64) == text + 7 && strspn(text, "ab") == 2 && fputs(text, stdout) >= 0);
  REQUIRE(stpcpy(copy, text) == copy + 8 && memcmp(copy, text, 9) == 0);
  strncpy(padded, text, sizeof padded);
  test_each(padded, sizeof padded);

  memcpy(unended, "xyz", 3);
  REQUIRE(strncmp(unended, "xyz", 3) == 0 && strnlen(unended, 3) == 3 && memcmp(unended + 3, "", opaque(0)) == 0);
  char* duplicate = strndup(unended, 3);
  REQUIRE(strlen(duplicate) == 3 && snprintf(copy, sizeof copy, "%.3s", unended) == 3 && strlen(copy) == 3);
  free(text), free(duplicate);

  for (int value = 1; value < 256; value++) {
    char source[24], copied[24], printed[48];
    memset(source, value, 20);
    source[20] = 0;
    strcpy(copied, source);
    sprintf(printed, "%s%c", source, value);
    test_each(copied, 21), test_each(printed, 22);
  }
}
