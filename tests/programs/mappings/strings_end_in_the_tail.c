// A mapped text is ended by the zeroes after it, for every function that reads a string.
#include <string.h>
#include <sys/mman.h>

#include "../Inputs/twin.h"

int main(void) {
  char copy[16];
  char* text = mmap(NULL, 4, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy(text, "1234", 4);
  REQUIRE(strlen(text) == 4 && atoi(text) == 1234 && strcmp(strcpy(copy, text), "1234") == 0);
  REQUIRE(sprintf(copy, "%s!", text) == 5 && sprintf(copy, text, 0) == 4);
  strcpy(text, hidden(PICK("abcd", "abc")));  // expect: out-of-bounds
}
