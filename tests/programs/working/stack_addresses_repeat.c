// plain: Inputs/plain_calls.c
// A holder outlives a call, and plain code refills it with the same address, which now names a new local.
#include <string.h>

#include "../Inputs/twin.h"

void set_pointer(char** holder, char* value);

static char *end, *sorted[2];

static int by_text(const void* left, const void* right) { return strcmp(*(char**)left, *(char**)right); }

NOINLINE static void parse(int way) {
  char text[8] = "12x", other[8] = "0";
  if (way == 0) end = text + 2;
  if (way == 1) strtol(text, &end, 10);
  if (way == 2) set_pointer(&end, text + 2);
  if (way == 3) strtok_r(text, "2", &end);
  REQUIRE(*end == 'x');
  sorted[way % 2] = text;
  sorted[1 - way % 2] = other;
  qsort(sorted, 2, sizeof *sorted, by_text);
  REQUIRE(sorted[0][0] == '0' && sorted[1][0] == '1');
}

NOINLINE static void read_line(void) {
  char input[] = "a line\n", *line = NULL;
  size_t capacity = 0;
  FILE* stream = fmemopen(input, strlen(input), "r");
  REQUIRE(getline(&line, &capacity, stream) == 7 && line[6] == '\n');
  fclose(stream);
  free(line);
}

int main(void) {
  for (int round = 0; round < 20; round++) {
    parse(0);
    parse(round % 4);
    read_line();
  }
}
