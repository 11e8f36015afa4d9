// A bit-field beyond a block that is too small for its struct.
#include "../Inputs/twin.h"

struct header {
  long id;
  unsigned version : 4;
  unsigned flags : 12;
};

int main(void) {
  struct header* header = calloc(1, PICK(sizeof(long), sizeof *header));
  header->id = 1;
  header->version = 2;  // expect: out-of-bounds
  use(header->flags);   // expect: out-of-bounds
  header->flags |= 1;   // expect: out-of-bounds
  free(header);
}
