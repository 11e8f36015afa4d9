// The last member of an array's element, and a row reached by `*`, have no room after them.
#include "../Inputs/twin.h"

struct person {
  int age;
  char name[8];
};

int main(void) {
  struct person* people = calloc(3, sizeof *people);
  use(people[1].name[opaque(7 + FAULT)]);  // expect: out-of-bounds
  int(*rows)[4] = calloc(2, sizeof *rows);
  use((*rows)[opaque(3 + FAULT)]);  // expect: out-of-bounds
  free(rows);
  free(people);
}
