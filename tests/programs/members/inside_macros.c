// A fault inside a macro stands on each line that uses the macro.
#include "../Inputs/twin.h"

#define SLOT(table, index) ((table)->slots[index])
#define CLEAR(table, index) \
  do {                      \
    SLOT(table, index) = 0; \
  } while (0)

struct table {
  int slots[4];
  int used;
};

int main(void) {
  struct table table = {0};
  const long index = opaque(3 + FAULT);
  use(SLOT(&table, index));  // expect: out-of-bounds
  CLEAR(&table, index);      // expect: out-of-bounds
  CLEAR(&table, index);      // expect: out-of-bounds
}
