// Each way of leaving a scope ends its locals.
#include "../Inputs/twin.h"

int main(void) {
  int lasting = 0, *seen = &lasting;
  for (int i = 0; i < 2; i++) {
    int element = i;
    seen = PICK(&element, &lasting);
  }
  use(*seen);  // expect: use-after-scope

  while (opaque(1)) {
    int element = 1;
    seen = PICK(&element, &lasting);
    break;
  }
  use(*seen);  // expect: use-after-scope

  {
    int element = 1;
    seen = PICK(&element, &lasting);
    goto outside;
  }
outside:
  use(*seen);  // expect: use-after-scope
}
