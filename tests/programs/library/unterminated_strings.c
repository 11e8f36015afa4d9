// Each str* function that reads, given a string whose terminator is not in its block.
#define _GNU_SOURCE
#include <string.h>
#include <strings.h>

#include "../Inputs/twin.h"

int main(void) {
  char *text = calloc(5 - FAULT, 1), out[256] = "";
  const char* longer = hidden("aaaaaaaa");
  memset(text, 'a', 4);
  use(strlen(text));                  // expect: out-of-bounds
  use(strnlen(text, 5));              // expect: out-of-bounds
  strcat(out, text);                  // expect: out-of-bounds
  strncat(out, text, 5);              // expect: out-of-bounds
  strcpy(out, text);                  // expect: out-of-bounds
  stpcpy(out, text);                  // expect: out-of-bounds
  strncpy(out, text, 5);              // expect: out-of-bounds
  use(strcmp(text, longer));          // expect: out-of-bounds
  use(strcmp(longer, text));          // expect: out-of-bounds
  use(strncmp(text, longer, 5));      // expect: out-of-bounds
  use(strcasecmp(text, longer));      // expect: out-of-bounds
  use(strncasecmp(longer, text, 5));  // expect: out-of-bounds
  hidden(strchr(text, 'z'));          // expect: out-of-bounds
  hidden(strchrnul(text, 'z'));       // expect: out-of-bounds
  hidden(strrchr(text, 'a'));         // expect: out-of-bounds
  hidden(strstr(text, "zz"));         // expect: out-of-bounds
  hidden(strstr(longer, text));       // expect: out-of-bounds
  hidden(strpbrk(text, "yz"));        // expect: out-of-bounds
  use(strspn(text, "ab"));            // expect: out-of-bounds
  use(strspn(longer, text));          // expect: out-of-bounds
  use(strcspn(text, "yz"));           // expect: out-of-bounds
  free(strdup(text));                 // expect: out-of-bounds
  free(strndup(text, 5));             // expect: out-of-bounds
  hidden(strtok(text, ","));          // expect: out-of-bounds
  strcat(text, hidden(""));           // expect: out-of-bounds
  free(text);
}
