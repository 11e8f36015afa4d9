// An unset index is one fault: the access far outside the array that follows is not another finding.
#include "../Inputs/unset.h"

int main(void) {
  int index MEND(= 0), table[4] = {0};
  use(table[index]);  // expect: uninitialized
}
