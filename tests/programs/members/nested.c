// Every subscript of a chain is held to its own array.
#include "../Inputs/twin.h"

struct cell {
  char tag[3];
  char mark;
};
struct row {
  struct cell cells[2];
  int sum;
};
struct sheet {
  struct row rows[2];
  struct {
    short notes[2];
    short count;
  };
  long spare[8];
};

int main(void) {
  struct sheet* sheet = calloc(1, sizeof *sheet);
  const long over = opaque(FAULT);
  sheet->rows[1].cells[1].tag[2 + over] = 1;          // expect: out-of-bounds
  sheet->rows[0].cells[1 + over].mark = 1;            // expect: out-of-bounds
  use(sheet->rows[1 + over].cells[0].tag[0]);         // expect: out-of-bounds
  sheet->notes[1 + over] = 1;                         // expect: out-of-bounds
  struct cell copy = sheet->rows[0].cells[1 + over];  // expect: out-of-bounds
  use(copy.mark);
  free(sheet);
}
