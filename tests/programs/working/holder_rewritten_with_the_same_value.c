// plain: Inputs/plain_calls.c
// A holder of a biased pointer gets an honest pointer with the same value, from checked code and from plain code.
#include <string.h>

#include "../Inputs/twin.h"

void set_pointer(char** holder, char* value);

int main(void) {
  char *data = calloc(64, 1), *other = strdup("honest"), **holder = hidden(malloc(sizeof *holder));
  const long bias = gap(data, other);
  *holder = data + bias;
  *(char**)hidden(holder) = other;
  REQUIRE(**holder == 'h');
  *holder = data + bias;
  memcpy(hidden(holder), &other, opaque(sizeof other));
  REQUIRE(**holder == 'h');
  *holder = data + bias;
  set_pointer(holder, other);
  REQUIRE(**holder == 'h');
  *holder = data + bias;
  strtol(other, holder, 10);
  REQUIRE(**holder == 'h');
  free(holder);
  free(data);
  free(other);
}
