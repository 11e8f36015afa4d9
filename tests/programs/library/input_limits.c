// A limit on input is judged by the bytes really read, and empty or identical operands are fine.
#define _GNU_SOURCE
#include <string.h>
#include <strings.h>
#include <wchar.h>

#include "../Inputs/twin.h"

int main(void) {
  char *word = strdup("abc"), *bare = memcpy(malloc(3), "abc", 3), out[100] = "";
  const size_t many = opaque(100), none = opaque(0);
  REQUIRE(strnlen(word, many) == 3 && strnlen(bare, 3) == 3 && strnlen(word, SIZE_MAX) == 3);
  REQUIRE(strncmp(word, "abc", many) == 0 && strncmp(bare, "abd", many) < 0 && strncmp(bare, "abcd", 3) == 0);
  REQUIRE(strncasecmp(word, "ABC", many) == 0);
  REQUIRE(memchr(bare, 'c', many) == bare + 2 && rawmemchr(bare, 'c') == bare + 2);
  REQUIRE(memccpy(out, bare, 'c', many) == out + 3);
  REQUIRE(wcsnlen(hidden(L"ab"), many) == 2 && wmemchr(hidden(L"ab"), L'b', many));
  strncpy(out, word, many);
  strncat(out, bare, 3);
  strncat(out, word, 50);
  REQUIRE(strcmp(out, "abcabcabc") == 0);
  REQUIRE(snprintf(out, sizeof out, "%.*s%.*s", 3, bare, 50, word) == 6);
  free(strndup(word, many));
  free(strndup(bare, 3));

  char* null = hidden(NULL);
  memcpy(null, null, none);
  memmove(out, null, none);
  memset(null, 0, none);
  REQUIRE(memcmp(null, out, none) == 0 && strncmp(bare + 3, word, none) == 0);
  memcpy(bare + 3, word, none);
  memcpy(word, hidden(word), opaque(4));
  memmove(out + 1, out, 50);
  free(word);
  free(bare);
}
