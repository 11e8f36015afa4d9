// A piece has its own bounds in the function that asked for it, however its pointer gets to the access.
#include <string.h>

#include "../Inputs/arena.h"

struct entry {
  char* name;
  int number;
};

int main(void) {
  struct arena arena = {calloc(1, 4096), 0};
  char* text = inlined(&arena, 10);
  int* numbers = called(&arena, opaque(4), sizeof(int));
  text[opaque(9 + FAULT)] = 0;                                      // expect: out-of-bounds
  text[PICK(-1, 0)] = 0;                                            // expect: out-of-bounds
  use(numbers[PICK(100, 3)]);                                       // expect: out-of-bounds
  memset(text, 0, opaque(10 + FAULT));                              // expect: out-of-bounds
  strcpy(text + 5, hidden(PICK("12345", "1234")));                  // expect: out-of-bounds
  for (int* at = numbers; at < numbers + 4 + FAULT; at++) *at = 0;  // expect: out-of-bounds

  char* either = opaque(1) ? text : arena.base;
  either[opaque(9 + FAULT)] = 0;  // expect: out-of-bounds
  either = opaque(0) ? text : arena.base;
  use(either[opaque(1000)]);

  struct entry* entry = inlined(&arena, PICK(sizeof(char*), sizeof *entry));
  entry->number = 1;  // expect: out-of-bounds
  entry->name = inlined(&arena, 4);
  entry->name[3 + FAULT] = 0;  // expect: out-of-bounds

  if (!FAULT) use(text[0]);
  free(arena.base);
  if (FAULT) use(text[0]);  // expect: use-after-free
}
